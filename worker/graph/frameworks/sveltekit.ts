import { type Convention, exportedMethods, urlOfFolder } from './convention';

const ROUTE_FILE = /(?:^|\/)src\/routes\/(.*\/)?\+(server|page|page\.server)\.(svelte|[jt]s)$/;

export const sveltekit: Convention = {
  name: 'sveltekit',
  kind: 'route',
  files: ROUTE_FILE,
  addressesOf(path, snapshot) {
    const [, folder = '', role, extension] = ROUTE_FILE.exec(path) ?? [];
    const name = urlOfFolder(folder);
    const page = { name, method: 'GET', isPage: true };
    if (role === 'server') return exportedMethods(name, path, snapshot);
    if (extension === 'svelte') return [{ ...page, exported: 'default' }];
    return (snapshot.facts(path)?.exports ?? []).flatMap(([exported]) => {
      if (exported === 'load') return { ...page, exported };
      return exported === 'actions' ? { ...page, method: 'POST', exported } : [];
    });
  },
};
