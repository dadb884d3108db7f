import { headingsOf } from '../../../worker/core/markdown';
import type { OutlineFormat } from './outline';

export const markdown: OutlineFormat = {
  name: 'markdown',
  files: /\.(mdx?|markdown)$/i,
  entries: (lines) =>
    headingsOf(lines).map(({ title, level, index }) => ({
      name: title,
      kind: 'heading',
      line: index + 1,
      depth: level,
      signature: `${'#'.repeat(level)} ${title}`,
    })),
};
