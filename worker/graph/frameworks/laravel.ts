import type { Convention } from './convention';

const API_FILE = /(^|\/)routes\/api\.php$/;

export const laravel: Convention = {
  name: 'laravel',
  kind: 'route',
  files: API_FILE,
  prefixOf: (path) => (API_FILE.test(path) ? '/api' : undefined),
};
