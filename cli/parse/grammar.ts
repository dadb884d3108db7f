import { readFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { Language as Grammar, Parser } from 'web-tree-sitter';
import { messageOf, SheafError } from '../../worker/core/errors';
import { packageFile } from '../package-files';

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

/** A module keeps the tiering that was set when it was compiled. */
function compile(file: string, optimise: boolean): WebAssembly.Module {
  const bytes = readFileSync(packageFile('dist/grammars', file));
  while (Atomics.exchange(compileLock, 0, 1) === 1) {
    if (Atomics.wait(compileLock, 0, 1, LOCK_PATIENCE_MS) === 'timed-out') break;
  }
  try {
    setFlagsFromString('--no-wasm-tier-up');
    setFlagsFromString(optimise ? '--wasm-dynamic-tiering' : '--no-wasm-dynamic-tiering');
    return new WasmModule(bytes);
  } finally {
    setFlagsFromString('--wasm-dynamic-tiering');
    Atomics.store(compileLock, 0, 0);
    Atomics.notify(compileLock, 0);
  }
}

function startRuntime(): Promise<void> {
  const module = compile('tree-sitter.wasm', true);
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
    // A grammar's lexer is one vast function. To optimise it takes V8 up to 3 GB and delays the exit by
    // seconds, while most of the time goes to the runtime, which is optimised.
    return new Parser().setLanguage(Grammar.loadSync(compile(`${grammar}.wasm`, false)));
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
