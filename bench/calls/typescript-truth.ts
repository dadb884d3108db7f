import { join, relative, sep } from 'node:path';
import { git } from '../../test/support/folders';
import { type Checker, type Compiler, loadCompiler, type Node } from './compiler';
import type { TrueSite } from './score';

/** A call of a parameter or of a plain property runs a value that no compiler can name, so it is left out. */
const CALLABLE_DECLARATIONS = [
  'FunctionDeclaration',
  'MethodDeclaration',
  'MethodSignature',
  'ClassDeclaration',
];
const HOLDERS = ['VariableDeclaration', 'PropertyDeclaration', 'PropertyAssignment'];

function isOneOf(compiler: Compiler, node: Node | undefined, ...kinds: string[]): boolean {
  return kinds.some((kind) => node?.kind === compiler.SyntaxKind[kind]);
}

function isCallable(compiler: Compiler, declaration: Node & { initializer?: Node }): boolean {
  if (isOneOf(compiler, declaration, ...CALLABLE_DECLARATIONS)) return true;
  const holdsFunction = isOneOf(compiler, declaration.initializer, 'ArrowFunction', 'FunctionExpression');
  return holdsFunction && isOneOf(compiler, declaration, ...HOLDERS);
}

function placeOf(root: string, node: Node): { file: string; line: number } {
  const source = node.getSourceFile();
  const file = relative(root, source.fileName).replaceAll(sep, '/');
  return { file, line: source.getLineAndCharacterOfPosition(node.getStart()).line + 1 };
}

function siteOf(compiler: Compiler, checker: Checker, root: string, call: Node): TrueSite | undefined {
  const name = isOneOf(compiler, call.expression, 'PropertyAccessExpression')
    ? call.expression?.name
    : call.expression;
  const named =
    name && isOneOf(compiler, name, 'Identifier', 'PrivateIdentifier') && checker.getSymbolAtLocation(name);
  if (!name || !named) return undefined;
  const symbol = named.flags & compiler.SymbolFlags.Alias ? checker.getAliasedSymbol(named) : named;
  const declarations = symbol.declarations ?? [];
  const own = declarations.filter((each) => !/^\.\.\/|node_modules\//.test(placeOf(root, each).file));
  if (declarations.length === 0 || (own.length > 0 && !own.some((each) => isCallable(compiler, each))))
    return undefined;
  return {
    ...placeOf(root, name),
    name: name.text ?? '',
    defs: own.map((each) => placeOf(root, each.name ?? each)),
  };
}

/** Where each call goes in the TypeScript files under `scope` in a git repo, tests aside. */
export function typescriptTruth(root: string, scope = '.'): TrueSite[] {
  const compiler = loadCompiler();
  const files = git(root, 'ls-files', '-z', '--', scope)
    .split('\0')
    .filter((path) => /\.[cm]?tsx?$/.test(path) && !/\.(test|spec)\./.test(path))
    .map((path) => join(root, path));
  const { config = {} } = compiler.readConfigFile(join(root, 'tsconfig.json'), compiler.sys.readFile);
  const program = compiler.createProgram(
    files,
    compiler.parseJsonConfigFileContent(config, compiler.sys, root).options,
  );
  const checker = program.getTypeChecker();
  const sites: TrueSite[] = [];
  const visit = (node: Node): void => {
    const site =
      isOneOf(compiler, node, 'CallExpression', 'NewExpression') && siteOf(compiler, checker, root, node);
    if (site) sites.push(site);
    compiler.forEachChild(node, visit);
  };
  for (const source of files.flatMap((path) => program.getSourceFile(path) ?? [])) visit(source);
  return sites;
}
