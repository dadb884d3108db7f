import type { Convention } from './convention';

/** A Celery task that has no name of its own goes by its module's and its function's. */
export const celery: Convention = {
  name: 'celery',
  kind: 'job',
  files: /\.py$/,
  choose(use, candidates) {
    if (!use.path.endsWith('.py')) return undefined;
    return candidates.filter(({ name, path }) => {
      const module = path.replace(/(?:\/__init__)?\.py$/, '').replaceAll('/', '.');
      return name === use.name || `.${module}.${name}`.endsWith(`.${use.name}`);
    });
  },
};
