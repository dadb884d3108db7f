import { bash } from './bash';
import { dart } from './dart';
import { elixir } from './elixir';
import { lua } from './lua';
import { scala } from './scala';
import type { TaggedLanguage } from './tagging';

export const TAGGED_LANGUAGES: TaggedLanguage[] = [scala, dart, elixir, lua, bash];
