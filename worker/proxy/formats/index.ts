import { anthropic } from './anthropic';
import type { WireFormat } from './format';
import { openaiChat } from './openai-chat';

export const FORMATS: WireFormat[] = [anthropic, openaiChat];
