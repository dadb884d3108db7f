import { readFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { Language as Grammar, Parser } from 'web-tree-sitter';
import { messageOf, SheafError } from '../../worker/core/errors';
import { packageFile } from '../system/package-files';

/**
 * A grammar's lexer is one vast function. In grammars over this size, such as Swift, Kotlin and C#, V8 takes
 * up to 3 GB to optimise it, and delays the exit by seconds. They are left as first compiled.
 */
const MOST_OPTIMISED_BYTES = 1_800_000;
/** Smaller, and still costly: Bash's takes 400 MB, which most repos would pay for a few scripts. */
const NEVER_OPTIMISED = new Set(['bash', 'elixir']);

/** A thread that dies with the lock must not stop the others for good. */
const LOCK_PATIENCE_MS = 2000;

/** The Worker's types, which the CLI sees too, declare it abstract. */
const WasmModule = WebAssembly.Module as unknown as new (bytes: Uint8Array) => WebAssembly.Module;

/** The runtime's options, to which Emscripten adds its exports. */
export const runtimeModule: object = {};

let compileLock: Int32Array = new Int32Array(new SharedArrayBuffer(4));
let runtime: Promise<void> | undefined;
const parsers = new Map<string, Promise<Parser>>();

/** V8's flags belong to the process, so its threads take turns to set them and compile. */
export function shareCompileLock(lock: Int32Array): void {
  compileLock = lock;
}

function holdingLock<Result>(work: () => Result): Result {
  while (Atomics.exchange(compileLock, 0, 1) === 1) {
    if (Atomics.wait(compileLock, 0, 1, LOCK_PATIENCE_MS) === 'timed-out') break;
  }
  try {
    return work();
  } finally {
    Atomics.store(compileLock, 0, 0);
    Atomics.notify(compileLock, 0);
  }
}

/**
 * From Node 24 a function gets the tiering that is set when it is compiled, by default on its first call.
 * So a grammar that must not be optimised is compiled whole, while tiering is off.
 */
function compile(name: string): WebAssembly.Module {
  const bytes = readFileSync(packageFile('dist/grammars', `${name}.wasm`));
  return holdingLock(() => {
    if (bytes.length <= MOST_OPTIMISED_BYTES && !NEVER_OPTIMISED.has(name)) return new WasmModule(bytes);
    setFlagsFromString('--no-wasm-tier-up');
    setFlagsFromString('--no-wasm-dynamic-tiering');
    setFlagsFromString('--no-wasm-lazy-compilation');
    try {
      return new WasmModule(bytes);
    } finally {
      setFlagsFromString('--wasm-lazy-compilation');
      setFlagsFromString('--wasm-dynamic-tiering');
    }
  });
}

function startRuntime(): Promise<void> {
  const module = compile('tree-sitter');
  const instantiateWasm = (
    imports: WebAssembly.Imports,
    done: (instance: WebAssembly.Instance, compiled: WebAssembly.Module) => void,
  ): void => done(new WebAssembly.Instance(module, imports), module);
  return Parser.init(Object.assign(runtimeModule, { instantiateWasm }) as Parameters<typeof Parser.init>[0]);
}

async function loadParser(grammar: string): Promise<Parser> {
  try {
    runtime ??= startRuntime();
    await runtime;
    return new Parser().setLanguage(Grammar.loadSync(compile(grammar)));
  } catch (error) {
    throw new SheafError(
      'internal',
      `Can't load the ${grammar} grammar (${messageOf(error)}). Install Sheaf again.`,
    );
  }
}

/** This thread's parser for a key of grammars.json. A grammar is loaded when first asked for. */
export function parserFor(grammar: string): Promise<Parser> {
  const parser = parsers.get(grammar) ?? loadParser(grammar);
  parsers.set(grammar, parser);
  return parser;
}
