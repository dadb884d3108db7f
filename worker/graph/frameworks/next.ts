import { joinPath } from '../../core/repo-paths';
import { type Convention, exportedMethods, urlOfFolder } from './convention';

const APP_FILE = /^(.*?)(?<![^/])(?:src\/)?app\/(.*\/)?(route|page)\.(?:[jt]sx?|mdx)$/;
const PAGES_FILE = /^(.*?)(?<![^/])(?:src\/)?pages\/(.*)\.[jt]sx?$/;
const SIGNS = ['next.config.js', 'next.config.mjs', 'next.config.ts', 'next.config.cjs', 'next-env.d.ts'];

/** Next.js, with its `app` and its `pages` router. */
export const next: Convention = {
  name: 'next',
  kind: 'route',
  files: /(^|\/)(app\/(.*\/)?(route|page)|pages\/.*)\.([jt]sx?|mdx)$/,
  addressesOf(path, snapshot) {
    // A folder that starts with `@` is a slot of the page around it.
    const [, , folder = '', role] =
      APP_FILE.exec(path.replace(/(?<=\/app\/.*|^app\/.*)(?<=\/)@[^/]*\//g, '')) ?? [];
    const hasDefault = snapshot.facts(path)?.exports?.some(([name]) => name === 'default');
    // A folder that starts with `_` is private, and one with `(.)` shows another's route.
    if (/(^|\/)(_|\(\.+\))/.test(folder)) return [];
    if (role === 'route') return exportedMethods(urlOfFolder(folder), path, snapshot);
    const page = { method: 'GET', isPage: true, exported: 'default' };
    if (role === 'page')
      return hasDefault || path.endsWith('.mdx') ? [{ ...page, name: urlOfFolder(folder) }] : [];

    const [, root = '', file = ''] = PAGES_FILE.exec(path) ?? [];
    const name = urlOfFolder(file.replace(/(^|\/)index$/, ''));
    if (!hasDefault || /(^|\/)_|\.(test|spec|d)$/.test(file)) return [];
    if (/^api(\/|$)/.test(file)) return [{ name, exported: 'default' }];
    // Many applications that are not Next's have a folder of pages.
    return SIGNS.some((sign) => snapshot.has(joinPath(root, sign))) ? [{ ...page, name }] : [];
  },
};
