import type { ChatOptions, ChatReply, ChatRequest, ChatStream } from './chat';
import type { DocumentOptions, StoredDocument } from './options';
import type { ToolMethods } from './tools';

/** One session in one project. */
export interface Project extends ToolMethods {
  /** `switchProject` changes it. */
  readonly name: string;
  /** After `endSession` it is a new one. */
  readonly session: string;
  /** Sends a conversation through the proxy. */
  chat(request: ChatRequest, options?: ChatOptions): Promise<ChatReply>;
  stream(request: ChatRequest, options?: ChatOptions): Promise<ChatStream>;
  /** Stores a document in the project, and pins it to this session. */
  addDocument(document: { name: string; text: string }, options?: DocumentOptions): Promise<StoredDocument>;
}
