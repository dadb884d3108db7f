// What the Node and the Workers entry both export.

export { type ErrorCode, SheafError } from '../../worker/core/errors';
export {
  type ChatMessage,
  type ChatOptions,
  type ChatReply,
  type ChatRequest,
  type ChatStream,
  ProviderError,
} from './chat';
export type {
  DocumentOptions,
  Mode,
  ProjectOptions,
  Provider,
  SheafOptions,
  StoredDocument,
} from './options';
export type { ToolInput, ToolName, ToolReply } from './tools';
