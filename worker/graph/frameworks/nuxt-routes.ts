import { joinPath } from '../../core/repo-paths';
import { type Convention, urlOfFolder } from './convention';

const SERVER_FILE =
  /(?:^|\/)server\/(api\/.*?|routes\/.*?)(?:\.(get|post|put|patch|delete|head|options))?\.[jt]s$/;
const PAGE_FILE = /^(.*?)(?<![^/])(?:app\/|src\/)?pages\/(.*)\.vue$/;

function urlOf(file: string): string {
  // Nuxt 2 writes a parameter as `_id`.
  return urlOfFolder(
    file.replace(/(^|\/)index$/, '').replace(/(?<=^|\/)_(\w*)/g, (_, name) => (name ? `:${name}` : '*')),
  );
}

export const nuxtRoutes: Convention = {
  name: 'nuxt',
  kind: 'route',
  files: /(^|\/)(server\/(api|routes)\/.*\.[jt]s|pages\/.*\.vue)$/,
  addressesOf(path, snapshot) {
    const [, root = '', page] = PAGE_FILE.exec(path) ?? [];
    if (page) {
      const isNuxt = ['ts', 'js'].some((extension) =>
        snapshot.has(joinPath(root, `nuxt.config.${extension}`)),
      );
      return isNuxt ? [{ name: urlOf(page), method: 'GET', isPage: true, exported: 'default' }] : [];
    }
    const [, file = '', method] = SERVER_FILE.exec(path) ?? [];
    const definitions = snapshot.facts(path)?.definitions ?? [];
    const index = definitions.findIndex(({ role, name }) => role === 'route' && name === 'default');
    return index < 0
      ? []
      : [{ name: urlOf(file.replace(/^routes\//, '')), method: method?.toUpperCase(), index }];
  },
};
