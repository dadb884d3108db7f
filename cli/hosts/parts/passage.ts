import { instructions } from '../../../worker/core/instructions';
import type { Draft } from '../files/draft';
import type { HostPart } from '../host';

const START = '<!-- sheaf:start -->';
const END = '<!-- sheaf:end -->';

function spanIn(draft: Draft): [start: number, end: number] | undefined {
  const start = draft.text.indexOf(START);
  if (start < 0) return undefined;
  const end = draft.text.indexOf(END, start);
  if (end < 0) throw draft.refusal(`has ${START} without ${END}`);
  return [start, end + END.length];
}

/** The server's instructions in a file such as AGENTS.md, for hosts that show the model little or none of them. */
export function passagePart(file: string): HostPart {
  return {
    what: 'instructions',
    file,

    add(draft) {
      const passage = [START, '## Sheaf', '', instructions({ editing: false }), END].join('\n');
      const span = spanIn(draft);
      if (span) draft.splice(...span, passage);
      else draft.appendBlock(passage);
      return [];
    },

    remove(draft) {
      const span = spanIn(draft);
      if (span) draft.removeBlock(...span);
    },

    find: (draft) => spanIn(draft) && {},
  };
}
