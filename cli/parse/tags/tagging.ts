import { createHash } from 'node:crypto';
import { type Language as Grammar, Query, type QueryMatch } from 'web-tree-sitter';
import { type Definition, type DefinitionKind, type Facts, NONE } from '../../../worker/core/facts';
import { describe } from '../description';
import { parserFor } from '../grammar';
import { SourceText, SyntaxNode } from '../syntax';
import { readerFor } from '../tree-reader';

/** A language whose definitions are found by a query. It has no edges, and its uses are found as text. */
export interface TaggedLanguage {
  /** Also its key in grammars.json. */
  name: string;
  /**
   * Each pattern captures a definition under its kind, such as `@class`, and its name as `@name`. `@path` is
   * a name after its owner's, as in `Shop.Cart`, and `@title` a string. The signature ends with `@head`, or
   * else where the field `body` starts. `@rest` is a body that stands beside the definition.
   */
  query: string;
  /** The siblings before a definition that belong to it, such as annotations. */
  lead?: RegExp;
  /** Captures the documentation in such a sibling. */
  doc?: RegExp;
  /** Functions declare no parameters, and each is shown as `name()`. */
  isBare?: boolean;
  /** Functions of one name that follow each other are the clauses of one. */
  hasClauses?: boolean;
  /** How a definition that other files can't see starts. */
  hidden?: RegExp;
}

interface Tag {
  kind: DefinitionKind;
  node: SyntaxNode;
  parts: Partial<Record<'name' | 'path' | 'title' | 'head' | 'rest', SyntaxNode>>;
}

const PART = /^(name|path|title|head|rest)$/;
const TYPE_KINDS = new Set<DefinitionKind | undefined>(['class', 'interface', 'enum']);
const BODY_KINDS = new Set<DefinitionKind | undefined>(['function', 'method', 'test', 'constant', 'field']);

const queries = new Map<TaggedLanguage, Query>();

/** A match, apart from the tree that it was found in. */
type Found = [capture: string, node: string][];

function foundOf({ captures }: QueryMatch): Found {
  return captures
    .filter(({ name }) => !name.startsWith('_'))
    .map(({ name, node }) => [name, `${node.startIndex} ${node.endIndex} ${node.type}`]);
}

/** The tags in the order of the text, each before those inside it. */
function tagsOf(root: SyntaxNode, matches: Found[]): Tag[] {
  const starts = new Set(matches.flat().map(([, key]) => Number.parseInt(key, 10)));
  const nodes = new Map<string, SyntaxNode>();
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (starts.has(node.start)) nodes.set(`${node.start} ${node.end} ${node.type}`, node);
    for (const child of node.children) pending.push(child);
  }
  const tags = matches.flatMap((found): Tag[] => {
    const [kind, key = ''] = found.find(([capture]) => !PART.test(capture)) ?? [];
    const node = nodes.get(key);
    const parts = Object.fromEntries(found.map(([capture, part]) => [capture, nodes.get(part)]));
    return node ? [{ kind: kind as DefinitionKind, node, parts }] : [];
  });
  const endOf = ({ node, parts }: Tag): number => (parts.rest ?? node).end;
  return tags.sort((left, right) => left.node.start - right.node.start || endOf(right) - endOf(left));
}

function leadsOf(node: SyntaxNode, lead: RegExp | undefined): SyntaxNode[] {
  const siblings = (lead && node.parent?.children) || [];
  const at = siblings.indexOf(node);
  let first = at;
  while (first > 0 && lead?.test(siblings[first - 1]?.text ?? '')) first -= 1;
  return siblings.slice(first, at);
}

function describeTag(
  { kind, node, parts }: Tag,
  name: SyntaxNode,
  language: TaggedLanguage,
): ReturnType<typeof describe> {
  const range = new SyntaxNode(node.type, undefined, node.start, (parts.rest ?? node).end, node, node.source);
  range.addChild(node);
  const leads = leadsOf(node, language.lead);
  const isCallable = kind === 'function' || kind === 'method';
  return describe({
    name,
    title: parts.title?.text.slice(1, -1) ?? parts.path?.text.split(/[.:]/).at(-1),
    range,
    first: leads[0],
    body: parts.head?.end ?? node.field('body') ?? (isCallable || kind === 'class' ? node.end : undefined),
    doc: leads.map(({ text }) => language.doc?.exec(text)?.[1]).find(Boolean),
  });
}

function factsOf(tags: Tag[], language: TaggedLanguage): Pick<Facts, 'definitions' | 'expressions'> {
  const definitions: Definition[] = [];
  const owners = new Map<string, number>();
  const open: { index: number; start: number; end: number }[] = [];
  const seen = new Set<string | number>();
  for (const tag of tags) {
    const { node, parts } = tag;
    const name = parts.name ?? parts.path ?? parts.title;
    if (!name?.text || seen.has(name.start)) continue;
    seen.add(name.start);
    // One node may define several names, and none of them holds another.
    const holds = ({ start, end }: (typeof open)[number]): boolean => start < node.start && node.start < end;
    open.length = open.findLastIndex(holds) + 1;
    const parent = open.at(-1)?.index ?? NONE;
    const outer = definitions[parent]?.kind;
    if (tag.kind === 'constant') {
      // A local variable is no definition, and nor is a later assignment.
      if (BODY_KINDS.has(outer) || seen.has(`${parent} ${name.text}`)) continue;
      seen.add(`${parent} ${name.text}`);
    }
    const asMember = tag.kind === 'function' ? 'method' : tag.kind === 'constant' ? 'field' : tag.kind;
    const kind = TYPE_KINDS.has(outer) ? asMember : tag.kind;
    const owner = parts.path && /^(.+)[.:]/.exec(name.text)?.[1];
    if (owner && !owners.has(owner)) owners.set(owner, owners.size);
    const receiver = owner ? owners.get(owner) : undefined;
    const described = describeTag(tag, name, language);
    if (language.isBare && kind === 'function') described.signature = `${described.name}()`;
    const last = definitions.at(-1);
    if (
      language.hasClauses &&
      kind === 'function' &&
      last?.kind === kind &&
      last.name === described.name &&
      last.parent === parent
    ) {
      last.end = described.end;
      last.hash = createHash('sha1').update(`${last.hash} ${described.hash}`).digest('hex').slice(0, 8);
    } else {
      const hidden = language.hidden?.test(node.text) || undefined;
      definitions.push({ kind, parent, receiver, hidden, ...described });
    }
    open.push({ index: definitions.length - 1, start: node.start, end: (parts.rest ?? node).end });
  }
  return { definitions, expressions: [...owners.keys()].map((owner) => ['name', owner, '']) };
}

export async function readTags(
  language: TaggedLanguage,
  source: string,
): Promise<Pick<Facts, 'definitions' | 'expressions'>> {
  const grammar = (await parserFor(language.name)).language as Grammar;
  const query = queries.get(language) ?? new Query(grammar, language.query);
  queries.set(language, query);
  let matches: Found[] = [];
  const { root } = (await readerFor(language.name)).parse(source, new SourceText(source), 0, (tree) => {
    matches = query.matches(tree.rootNode).map(foundOf);
  });
  return factsOf(tagsOf(root, matches), language);
}
