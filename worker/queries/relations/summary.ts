import { NONE } from '../../core/facts';
import { roleOf } from '../../core/file-roles';
import type { CodeSymbol } from '../../graph/graph';
import {
  definitionPlace,
  definitionSection,
  isTestFile,
  listOf,
  shownName,
  splitByTest,
  type Use,
} from '../describe';
import { sizeOf } from '../outline';
import type { Answer } from '../place';
import { calleesOf, membersOf, usesOf } from '../uses';
import { importedFiles, importedPackages } from './files';
import type { Question } from './relation';

const MOST_NAMES = 6;

function fact(label: string, names: string[]): string[] {
  return names.length > 0 ? [`${label}: ${listOf(names, MOST_NAMES)}`] : [];
}

function namesOf(symbols: CodeSymbol[]): string[] {
  return symbols.map(({ qualifiedName }) => qualifiedName);
}

function userOf({ user, path }: Use): string {
  return user ? shownName(user) : path;
}

function ofFile(question: Question): Answer {
  const { graph, target } = question;
  const { path } = target;
  const facts = graph.snapshot.facts(path);
  const dependents = graph.dependents(path).map((dependent) => dependent.path);
  const outside = importedPackages(graph, path);
  return [
    `${path}: ${facts?.language} ${roleOf(path, facts)}, ${sizeOf(graph, path)}`,
    ...fact('imports', [...importedFiles(graph, path).keys(), ...outside]),
    ...fact(
      'used by',
      dependents.filter((dependent) => !isTestFile(dependent)),
    ),
    ...fact('test files', dependents.filter(isTestFile)),
    definitionSection(
      'defines',
      target.symbols.filter(({ parent }) => parent === NONE),
      question,
    ),
  ];
}

function ofSymbol(question: Question, symbol: CodeSymbol): Answer {
  const { graph, target, detail } = question;
  const [code, tests] = splitByTest(graph, usesOf(graph, target.symbols).uses);
  const members = target.symbols.flatMap((part) => membersOf(graph, part));
  const callees = members.length > 0 && symbol.kind === 'class' ? [] : calleesOf(graph, symbol);
  const place = definitionPlace(symbol, detail === 'full' ? 'full' : 'standard', symbol.kind);
  return [
    { places: [{ ...place, end: symbol.end }] },
    ...fact('supertypes', namesOf([...graph.supertypes(symbol), ...graph.overridden(symbol)])),
    ...fact('implemented by', namesOf(graph.implementations(symbol))),
    ...fact('calls', namesOf(callees.map(({ callee }) => callee))),
    ...fact('used by', code.filter(({ isLink }) => !isLink).map(userOf)),
    ...fact('linked from', code.filter(({ isLink }) => isLink).map(userOf)),
    ...fact(
      'test files',
      tests.map(({ path }) => path),
    ),
    definitionSection('members', detail === 'full' ? [] : members, question),
  ];
}

/** A file or a symbol at a glance: what it is, what it uses and what uses it. */
export function summary(question: Question): Answer {
  const [symbol] = question.target.isFile ? [] : question.target.symbols;
  return symbol ? ofSymbol(question, symbol) : ofFile(question);
}
