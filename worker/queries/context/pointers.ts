import { roleOf } from '../../core/file-roles';
import type { TextMatch } from '../../core/source';
import { escapeRegex } from '../../core/word-search';
import type { Graph } from '../../graph/graph';
import { routeHandlers } from '../routes';
import { unlessRefused } from '../source-reader';
import type { CodeView } from '../view';
import { catalogueOf, filesEndingLike } from './catalogue';
import type { Task } from './task';

/** Something in a task that points at one place. What points at several shares its strength among them. */
export interface Pointer {
  kind: 'defines' | 'quoted' | 'remembered';
  path: string;
  line?: number;
  /** The name of a definition there. */
  name?: string;
  strength: number;
}

/** A name or a text in more files than this tells nothing. */
const MOST_FILES = 12;
const MOST_MATCHES = 60;
const LABEL_KEY = /^\s*["']?([\w.-]{4,})["']?\s*[:=]/;

function toDefinitions({ snapshot }: Graph, { names }: Task): Pointer[] {
  const { roles } = catalogueOf(snapshot);
  return [...names].flatMap(([name, stress]) => {
    const possible = snapshot.defining(name).filter((path) => roles.get(path) === 'source');
    const paths = (possible.length > MOST_FILES ? [] : possible).filter((path) =>
      snapshot.facts(path)?.definitions.some((definition) => definition.name === name),
    );
    return paths.map(
      (path): Pointer => ({ kind: 'defines', path, name, strength: stress / Math.sqrt(paths.length) }),
    );
  });
}

function toFrames({ snapshot }: Graph, { frames }: Task): Pointer[] {
  const found = frames
    .map((frame) => ({ ...frame, paths: filesEndingLike(catalogueOf(snapshot), frame.path) }))
    .filter(({ paths }) => paths.length > 0 && paths.length <= MOST_FILES);
  return found.flatMap(({ paths, line, name }, depth) =>
    paths.map(
      (path): Pointer => ({ kind: 'quoted', path, line, name, strength: 1 / (1 + depth) / paths.length }),
    ),
  );
}

function toHandlers(graph: Graph, { requests }: Task): Pointer[] {
  return requests.flatMap((request) => {
    const handlers = routeHandlers(graph, request);
    return handlers.map(
      ({ path, line }): Pointer => ({ kind: 'quoted', path, line, strength: 1 / handlers.length }),
    );
  });
}

async function findTexts({ reader }: CodeView, texts: string[]): Promise<TextMatch[][]> {
  if (!reader || texts.length === 0) return [];
  const pattern = texts.map(escapeRegex).join('|');
  const found = await reader.searchText({ pattern, isRegex: true, most: MOST_MATCHES }).catch(unlessRefused);
  const matches = found?.matches ?? [];
  return texts.map((text) =>
    matches.filter((match) => match.text.toLowerCase().includes(text.toLowerCase())),
  );
}

/** Literals are not in the index, so the source is searched. A translated label leads on to the uses of its key. */
async function findQuotes(view: CodeView, { quotes }: Task): Promise<Pointer[]> {
  const direct = await findTexts(view, quotes);
  const keys = direct
    .flat()
    .flatMap(({ path, text }) => (roleOf(path) === 'data' && LABEL_KEY.exec(text)?.[1]) || []);
  const byKey = await findTexts(view, [...new Set(keys)].slice(0, quotes.length));
  return [...direct, ...byKey].flatMap((matches) => {
    const inSource = matches.filter(({ path }) => roleOf(path) === 'source');
    return (inSource.length > MOST_FILES ? [] : inSource).map(
      ({ path, line }): Pointer => ({ kind: 'quoted', path, line, strength: 1 / inSource.length }),
    );
  });
}

/** Where a task's names, stack frames, URLs, messages and labels lead. */
export async function findPointers(view: CodeView, task: Task): Promise<Pointer[]> {
  const { graph } = view;
  const quoted = await findQuotes(view, task);
  return [...toDefinitions(graph, task), ...toFrames(graph, task), ...toHandlers(graph, task), ...quoted];
}

/** The strengths of several pointers as one, from 0 to 1. */
export function strengthOf(pointers: Pointer[]): number {
  return 1 - pointers.reduce((doubt, { strength }) => doubt * (1 - Math.min(strength, 1)), 1);
}
