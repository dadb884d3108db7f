// The parts of Node that the Worker uses. Node's own types clash with those of Workers.

declare module 'node:async_hooks' {
  export class AsyncLocalStorage<Value> {
    run<Result>(value: Value, work: () => Result): Result;
    getStore(): Value | undefined;
  }
}

declare module 'node:buffer' {
  export const Buffer: { concat(chunks: Uint8Array[], size: number): Uint8Array };
}

declare module 'node:zlib' {
  type Decompress = (bytes: Uint8Array, options: { maxOutputLength: number }) => Uint8Array;
  export const gunzipSync: Decompress;
  export const inflateSync: Decompress;
  export const brotliDecompressSync: Decompress;
  export const zstdDecompressSync: Decompress;
}

declare module 'node:crypto' {
  interface Hash {
    update(text: string): Hash;
    copy(): Hash;
    digest(encoding: 'hex'): string;
  }
  export function createHash(algorithm: 'sha256'): Hash;
}
