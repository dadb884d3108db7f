import type { AddressKind } from '../../core/address-facts';
import { folderOf, joinPath, nearest } from '../../core/repo-paths';
import type { WholeAddress, WholeUse } from '../addresses/address';
import { append } from '../file-index';
import type { Convention } from './convention';

const RUBY = /\.(?:rb|rake|erb)$/;
const SCRIPT = /\.(?:[jt]s|component\.html)$/;

/** A repo may hold several applications, or an application's own copy of a library's template. */
function nearestOf(found: WholeAddress[], { path }: WholeUse): WholeAddress[] {
  return nearest(found, path, (address) => address.path).slice(0, 1);
}

const indexes = new WeakMap<WholeAddress[], Map<string, WholeAddress[]>>();

function withoutSuffixes(name: string): string {
  return name.replace(/\.[^/]*$/, '');
}

/** The candidates of a name, whatever the suffixes of either. */
function named(candidates: WholeAddress[], name: string): WholeAddress[] {
  let index = indexes.get(candidates);
  if (!index) {
    index = new Map();
    for (const address of candidates) append(index, withoutSuffixes(address.name), address);
    indexes.set(candidates, index);
  }
  return index.get(withoutSuffixes(name)) ?? [];
}

/** A name with no folder is looked for beside the view, or in the folder of the controller or mailer. */
function railsViews(use: WholeUse, candidates: WholeAddress[]): WholeAddress[] {
  const [, view, owner] =
    /\/(?:views\/(.*)|(?:controllers|mailers)\/(.*?)(?:_controller)?\.rb)$/.exec(`/${use.path}`) ?? [];
  const folders = use.name.includes('/') ? [''] : [owner ?? folderOf(view ?? ''), 'application'];
  const found = folders
    .map((folder) => named(candidates, joinPath(folder, use.name)).filter(({ path }) => RUBY.test(path)))
    .find(({ length }) => length > 0);
  // One for each format.
  const [best] = nearestOf(found ?? [], use);
  return found?.filter(({ path }) => best && folderOf(path) === folderOf(best.path)) ?? [];
}

/** Rails' views and the templates of Jinja and Django go by their path below the folder that holds them all. */
export const templates: Convention = {
  name: 'jinja',
  kind: 'template',
  files: /\.(?:erb|jinja2?|j2)$|(?:^|\/)(?:templates|jinja2)\//,
  addressesOf(path, snapshot) {
    const [whole] = snapshot.facts(path)?.definitions ?? [];
    return whole?.kind === 'template' ? [{ name: whole.name, index: 0 }] : [];
  },
  choose(use, candidates) {
    if (RUBY.test(use.path)) return railsViews(use, candidates);
    const name = use.name.startsWith('.') ? joinPath(folderOf(use.path), use.name) : use.name;
    const found = use.name.startsWith('.')
      ? candidates.filter(({ path }) => path === name)
      : named(candidates, name).filter((address) => address.name === name && address.path !== use.path);
    return nearestOf(found, use);
  },
};

function byName(kind: AddressKind): Convention {
  return {
    name: 'angular',
    kind,
    files: /\.html$/,
    choose(use, candidates) {
      const isPython = !SCRIPT.test(use.path) && templates.files.test(use.path);
      const found = named(candidates, use.name).filter(({ path }) => path.endsWith('.py') === isPython);
      return nearestOf(found, use);
    },
  };
}

/** Angular's selectors and pipes, and Django's tags and filters. */
export const [tags, filters] = [byName('tag'), byName('filter')];
