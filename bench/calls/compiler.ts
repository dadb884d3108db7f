import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { ROOT } from '../../test/support/sheaf';

// TypeScript 7, which checks this project, has no compiler API. These are the parts of version 5's that we use.

export interface Node {
  kind: number;
  text?: string;
  name?: Node;
  expression?: Node;
  getStart(): number;
  getSourceFile(): SourceFile;
}

export interface SourceFile extends Node {
  fileName: string;
  getLineAndCharacterOfPosition(offset: number): { line: number };
}

export interface CompilerSymbol {
  flags: number;
  declarations?: Node[];
}

export interface Checker {
  getSymbolAtLocation(node: Node): CompilerSymbol | undefined;
  getAliasedSymbol(symbol: CompilerSymbol): CompilerSymbol;
}

export interface Compiler {
  SymbolFlags: { Alias: number };
  SyntaxKind: Record<string, number>;
  sys: { readFile(path: string): string | undefined };
  readConfigFile(path: string, read: (path: string) => string | undefined): { config?: object };
  parseJsonConfigFileContent(config: object, system: object, folder: string): { options: object };
  createProgram(
    files: string[],
    options: object,
  ): { getTypeChecker(): Checker; getSourceFile(path: string): SourceFile | undefined };
  forEachChild(node: Node, visit: (child: Node) => void): void;
}

const PACKAGE = 'typescript@5.9.3';

/** The TypeScript 5 compiler, installed on first use. */
export function loadCompiler(): Compiler {
  const folder = join(ROOT, 'node_modules/.cache/sheaf/typescript');
  const installed = join(folder, 'node_modules/typescript');
  if (!existsSync(installed)) {
    mkdirSync(folder, { recursive: true });
    execFileSync('npm', ['install', '--prefix', folder, '--ignore-scripts', '--loglevel=error', PACKAGE]);
  }
  return createRequire(import.meta.url)(installed);
}
