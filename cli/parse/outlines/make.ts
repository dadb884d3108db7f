import type { Entry, OutlineFormat } from './outline';

const VARIABLE = /^(?:(?:export|override) +)?(?:define +([\w.-]+)|([\w.-]+) *(?:[:+?!]|::)?=)/;
const RULE = /^([^\s#:=][^#:=]*)::?(?!=)([^#;=]*)/;

export const make: OutlineFormat = {
  name: 'make',
  files: /(^|\/)(GNUm|[Mm])akefile(\.(am|in))?$|\.mk$/,
  entries(lines) {
    const entries: Entry[] = [];
    for (let index = 0; index < lines.length; index += 1) {
      const text = lines[index] ?? '';
      const line = index + 1;
      const [, defined, variable = defined] = VARIABLE.exec(text) ?? [];
      const [, targets] = (variable ? undefined : RULE.exec(text)) ?? [];
      const goesOn = (): boolean => {
        if (defined) return !lines[index]?.startsWith('endef');
        return Boolean(lines[index]?.endsWith('\\') || (targets && lines[index + 1]?.startsWith('\t')));
      };
      while (index < lines.length - 1 && goesOn()) index += 1;

      const place = { line, end: index + 1, depth: 0 };
      if (variable) entries.push({ name: variable, kind: 'constant', ...place });
      // Targets such as .PHONY are directives.
      for (const name of targets
        ?.trim()
        .split(/\s+/)
        .filter((target) => !/^\.[A-Z_]+$/.test(target)) ?? []) {
        entries.push({ name, kind: 'function', signature: `${name}:`, ...place });
      }
    }
    return entries;
  },
};
