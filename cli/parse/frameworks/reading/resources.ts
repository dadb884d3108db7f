import type { SyntaxNode } from '../../syntax';
import { itemsOf, wordOf } from './calls';

/** One of the routes that Rails and Laravel make for a resource. `end` follows the path of all or of one. */
interface Action {
  action: string;
  methods: string[];
  isMember: boolean;
  end: string;
}

const ACTIONS: Action[] = [
  { action: 'index', methods: ['GET'], isMember: false, end: '' },
  { action: 'create', methods: ['POST'], isMember: false, end: '' },
  { action: 'new', methods: ['GET'], isMember: false, end: 'new' },
  { action: 'edit', methods: ['GET'], isMember: true, end: 'edit' },
  { action: 'show', methods: ['GET'], isMember: true, end: '' },
  { action: 'update', methods: ['PATCH', 'PUT'], isMember: true, end: '' },
  { action: 'destroy', methods: ['DELETE'], isMember: true, end: '' },
];

/** The actions that `only` and `except` leave. `renamed` has a framework's own words for Rails'. */
export function actionsAmong(
  only: SyntaxNode | undefined,
  except: SyntaxNode | undefined,
  renamed: Record<string, string> = {},
): Action[] {
  const [kept, dropped] = [itemsOf(only).map(wordOf), itemsOf(except).map(wordOf)];
  return ACTIONS.map((each) => ({
    ...each,
    action: renamed[each.action] ?? each.action,
    end: renamed[each.end] ?? each.end,
  })).filter(({ action }) => (!only || kept.includes(action)) && !dropped.includes(action));
}

export function singularOf(plural: string): string {
  if (/(ss|x|ch|sh|status|alias)es$/.test(plural)) return plural.slice(0, -2);
  return plural
    .replace(/people$/, 'person')
    .replace(/(?<!mov|cook|ser)ies$/, 'y')
    .replace(/(?<![su]|new|serie)s$/, '');
}
