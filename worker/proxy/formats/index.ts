import { anthropic } from './anthropic';
import { chat } from './chat';
import type { WireFormat } from './format';
import { responses } from './responses';

export const FORMATS: WireFormat[] = [anthropic, chat, responses];
