// How far a line of text can be trusted to mean a name that is gone, or that has a new signature.
import { camelCase, singular } from '../../core/casing';
import { fileNameOf, foldedName } from '../../core/nearness';
import { escapeRegex, usageOf, type WordMatch } from '../../core/word-search';
import type { CodeSymbol, Graph } from '../../graph/graph';
import { isInSchema, otherNamesOf } from '../schemas';
import { isCodeSymbol } from '../spelling';
import { familyOf, isDistinctive, isEvidence, isResolved } from '../text-net';
import { canReach, receiverOf } from '../unseen';
import { type Comparison, holderAt, linesOf } from './comparison';
import { isBoundAnew, isUntouched } from './left-behind';
import { ownerNameOf } from './renames';
import { type Alarm, FEW_FILES, type Trace } from './text-leftovers';

/** A plain word in more files than this is everyday language. */
const SOME_FILES = 20;
/** With more namesakes, the text says nothing about which is meant. */
const MOST_NAMESAKES = 10;
/** A migration names things as they were in its day. */
const MIGRATION = /(^|\/)(\w*migrat(e|ions?)|alembic\/versions)\//;

export function kebabCase(name: string): string {
  return name.replace(/(?<=[\p{Ll}\p{N}])\p{Lu}/gu, '-$&').toLowerCase();
}

export function isInert({ current }: Comparison, { path, isComment }: WordMatch): boolean {
  return Boolean(isComment || MIGRATION.test(path) || current.snapshot.facts(path)?.nature);
}

/** The files where something else has the name. A schema's copy for another database is the same thing. */
function namesakesOf(gone: CodeSymbol, word: string, current: Graph): string[] {
  return current.snapshot.defining(word).filter((path) => {
    const facts = current.snapshot.facts(path);
    if (!facts || MIGRATION.test(path)) return false;
    const [family, own] = [familyOf(current, path), familyOf(current, gone.path)];
    if (family && own && family !== own) return false;
    const twins = current.symbolsIn(path).filter((each) => each.name === word && isCodeSymbol(each));
    const isCopy = (twin: CodeSymbol): boolean =>
      isInSchema(current, twin) ? twin.qualifiedName === gone.qualifiedName : facts.nature !== undefined;
    const isRemnant = (twin: CodeSymbol): boolean =>
      gone.kind === 'field' && path === gone.path && twin.qualifiedName === gone.qualifiedName;
    return twins.some((twin) => !isCopy(twin) && !isRemnant(twin));
  });
}

/** Whether other files can reach a symbol only through what its own file hands them. */
function isLocal(symbol: CodeSymbol, old: Graph): boolean {
  const owner = old.symbol({ path: symbol.path, index: symbol.parent });
  if (owner) return ['function', 'method', 'component', 'template', 'test', 'suite'].includes(owner.kind);
  if (symbol.hidden) return true;
  const { exports, imports = [], expressions = [] } = old.snapshot.facts(symbol.path) ?? {};
  if (!/\.[cm]?[jt]sx?$/.test(symbol.path) || (!exports?.length && imports.length === 0)) return false;
  return !exports?.some(
    ([name, value]) =>
      name === symbol.name ||
      (expressions[value]?.[0] === 'definition' && expressions[value].includes(symbol.index)),
  );
}

/** Whether the line itself makes a variable or a function of that name. */
function declares({ word, text }: WordMatch): boolean {
  return new RegExp(
    String.raw`\b(?:const|let|var|val|def|function)\s+\[?(?:\w+, )?${escapeRegex(word)}(?!\w)`,
  ).test(text);
}

/** Tells the files that had to do with a symbol: its own, those that used its file, and lines that name its owner. */
function relatedTo(symbol: CodeSymbol, old: Graph): (match: WordMatch) => boolean {
  const stem = singular(foldedName(ownerNameOf(symbol).split('.').at(-1) ?? ''));
  let users: Set<string> | undefined;
  return (match) => {
    const { path } = match;
    const receiver = receiverOf(match) ?? '';
    if (stem.length > 2 && foldedName(receiver).endsWith(stem)) return true;
    if (isInSchema(old, symbol))
      return stem.length > 2 && singular(foldedName(fileNameOf(path).replace(/\..*/, ''))) === stem;
    const owner = old.symbol({ path: symbol.path, index: symbol.parent });
    const isType = owner && owner.kind !== 'component';
    users ??= new Set((isType ? old.edgesTo(owner) : old.dependents(symbol.path)).map((user) => user.path));
    return path === symbol.path || users.has(path);
  };
}

function wordsOf(symbol: CodeSymbol, now: CodeSymbol | undefined): string[] {
  const word = symbol.name.replace(/^.*\.|=$/g, '');
  const kept = now ? otherNamesOf(now) : [];
  const words = [word, ...otherNamesOf(symbol).filter((other) => !kept.includes(other))];
  // A template writes a component in another case, and JSON often does so for a field.
  if (symbol.kind === 'component' && isDistinctive(word)) words.push(kebabCase(word));
  if (symbol.kind === 'field' && /^[a-z]+(_[a-z]+)+$/.test(word)) words.push(camelCase(word));
  return [...new Set(words)].filter((each) => /^[^\s\0]*\p{L}[^\s\0]*$/u.test(each));
}

/** What is known of a name that is gone. */
interface GoneName {
  symbol: CodeSymbol;
  isRenamed: boolean;
  namesakes: string[];
  isLocal: boolean;
  isRelated(match: WordMatch): boolean;
}

/** Whether a line takes the name from an object, as it must where the name is local to another file. */
function isHandedOver({ word, text }: WordMatch): boolean {
  const name = escapeRegex(word);
  return new RegExp(String.raw`\.${name}|^\W*(const )?\{.*\} = |^${name},?$`).test(text);
}

function judgeUse(
  gone: GoneName,
  match: WordMatch,
  files: number,
  comparison: Comparison,
): Alarm | undefined {
  const { old, current, changed } = comparison;
  const { symbol, isRenamed, namesakes, isRelated } = gone;
  const { path, word } = match;
  const isShared = namesakes.length > 0;
  const isCode = usageOf(path) === 'code';
  const isRare = files <= FEW_FILES;
  const isListable = isRenamed && !isShared && (files <= SOME_FILES || isDistinctive(word));
  // The old name is worth knowing of wherever it lingers after a rename. After a removal it is only history.
  const mention = isListable || (isRenamed && isRare) ? 'mention' : undefined;
  const isTelling = isRenamed && isRare && !isShared;
  const doubt = isListable && isCode ? 'medium' : mention;

  // The database still has the old name, unless the change brings a migration.
  if (MIGRATION.test(path) && !match.isComment && ![...changed].some((each) => MIGRATION.test(each))) {
    return isTelling && symbol.kind === 'field' ? 'high' : doubt;
  }
  const isOwnName = namesakes.includes(path) || declares(match) || isBoundAnew(comparison, path, word);
  if (isInert(comparison, match) || isOwnName) return mention;
  if (!canReach(current, match, symbol.path) || !isEvidence(current, match)) return doubt;
  if (gone.isLocal && path !== symbol.path) {
    if (isShared || !isHandedOver(match) || !isRelated(match)) return doubt;
    return isDistinctive(word) ? 'high' : 'medium';
  }
  if (isShared) {
    const isOwners = isRelated(match) && (isDistinctive(word) || isInSchema(old, symbol));
    if (isOwners && isRenamed && isDistinctive(word) && isInSchema(old, symbol)) return 'high';
    return isOwners || (isRenamed && isRare) ? 'medium' : mention;
  }
  if (isRare || isRelated(match)) return isCode && (isDistinctive(word) || isTelling) ? 'high' : 'medium';
  if (!isDistinctive(word)) return doubt;
  return isRenamed && isCode ? 'high' : 'medium';
}

/** The trace of a symbol that was removed, or renamed to `now`. */
export function traceOfGone(
  symbol: CodeSymbol,
  now: CodeSymbol | undefined,
  comparison: Comparison,
): Trace[] {
  const { old, current } = comparison;
  const words = wordsOf(symbol, now);
  const [name] = words;
  if (!name || symbol.role === 'constructor' || symbol.role === 'route' || symbol.kind === 'template')
    return [];
  const namesakes = namesakesOf(symbol, name, current);
  if (namesakes.length > MOST_NAMESAKES) return [];
  const [isShared, isRenamed] = [namesakes.length > 0, now !== undefined];
  const gone = {
    symbol,
    isRenamed,
    namesakes,
    isLocal: isLocal(symbol, old),
    isRelated: relatedTo(symbol, old),
  };
  const judge = (match: WordMatch, files: number): Alarm | undefined => {
    const isRare = files <= FEW_FILES;
    const isOtherCase =
      match.word !== name && symbol.kind === 'field' && !otherNamesOf(symbol).includes(match.word);
    if (!isOtherCase) return judgeUse(gone, match, files, comparison);
    const isAbroad =
      isResolved(current, match.path) && familyOf(current, match.path) !== familyOf(old, symbol.path);
    return isAbroad && isRare && !isShared && !isInert(comparison, match) && !declares(match)
      ? 'medium'
      : undefined;
  };
  return [{ label: symbol.qualifiedName, path: symbol.path, words, isShared, isRenamed, judge }];
}

/** The trace of the calls that the graph can't follow to a symbol with a new signature. */
export function traceOfSignature(symbol: CodeSymbol, comparison: Comparison): Trace[] {
  const { current } = comparison;
  const { name, path: home } = symbol;
  if (symbol.role || !/^[\w$]+[?!]?$/.test(name) || isLocal(symbol, current)) return [];
  const isRelated = relatedTo(symbol, current);
  const isShared = namesakesOf(symbol, name, current).some((path) => path !== home);
  const use = new RegExp(String.raw`(?:\.|->|<)${escapeRegex(name)}(?!\w)|(?<!\w)${escapeRegex(name)}[ (]`);
  const judge = (match: WordMatch, files: number): Alarm | undefined => {
    const { path, line, text } = match;
    const isEdited = linesOf(comparison, path, 'added').some((added) => added.line === line);
    if (
      isEdited ||
      isInert(comparison, match) ||
      usageOf(path) !== 'code' ||
      /^(import|from|export)\b.* from /.test(text)
    )
      return undefined;
    if (
      !use.test(text) ||
      !canReach(current, match, home) ||
      !isUntouched(comparison, path, holderAt(current, path, line))
    )
      return undefined;
    const isLikely = !isShared && (isDistinctive(name) || (files <= FEW_FILES && isEvidence(current, match)));
    return isLikely || (isRelated(match) && isEvidence(current, match)) ? 'medium' : undefined;
  };
  return [
    { label: `the old signature of ${symbol.qualifiedName}`, path: home, words: [name], isShared, judge },
  ];
}

/** The trace of a file that is gone, where it is named whole, as an image, a script or a style sheet is. */
export function traceOfFile(path: string, names: Set<string>, comparison: Comparison): Trace[] {
  const name = fileNameOf(path);
  if (names.has(name) || !/^[^\s.]+\.\S+$/.test(name)) return [];
  return [
    {
      label: path,
      path,
      words: [name],
      judge: (match) => (isInert(comparison, match) ? undefined : 'medium'),
    },
  ];
}
