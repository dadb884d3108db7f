import { redact } from '../redact';

/** `ran` is for a command whose exit status is not known, or is that of another, as in `pytest | tail`. */
export type Outcome = 'worked' | 'failed' | 'started' | 'ran';

export interface Command {
  line: string;
  purpose?: string;
}

const LONGEST_SOURCE = 20_000;
const LONGEST_COMMAND = 500;
const LONGEST_PURPOSE = 100;

/** Programs that only look around, edit files or glue others together. */
const INCIDENTAL = new RegExp(
  `^(?:${[
    'ls|ll|dir|tree|cat|bat|head|tail|less|more|nl|wc|stat|file|du|df|pwd|cd|pushd|popd|find|fd|[ef]?grep|rg|ag',
    'sed|awk|perl|cut|tr|sort|uniq|jq|yq|diff|cmp|xxd|od|strings|column|tee|xargs|echo|printf|sleep|wait|date',
    'true|false|test|\\[\\[?|which|whereis|type|command|printenv|whoami|uname|ps|pgrep|lsof|kill|pkill|exit|read',
    'mkdir|rmdir|touch|cp|mv|rm|ln|chmod|basename|dirname|realpath|readlink|source|\\.|export|set|unset|env',
    'done|fi|esac|apply_patch|(?:Get|Select|Set|Test|Write|Where|Out)-\\w+|#.*',
    'git(?: -[Cc] \\S+| --no-pager)* (?:status|diff|log|show|blame|branch|grep|ls-\\w+|rev-\\w+|remote|config|add|fetch|describe|shortlog|reflog|cat-file|check-ignore|\\w+ list)',
    'gh \\w+ (?:view|list|status|diff|checks)|\\S+ (?:--version|-V)',
    // A script on the command line is source, and is written for one use.
    '(?:\\S+ run )?\\S*(?:python[\\d.]*|node|ruby|php|deno|bun|tsx)(?: -\\S+)* (?:-[cerp]?|--eval|<<\\S*)',
  ].join('|')})(?: |$)`,
);
const LEAD_IN = /^(?:[\s({!]+|(?:if|then|else|elif|do|sudo|time|nohup|env|timeout \S+) |\w+=\S*(?: |$))+/;

const HEREDOC = /<<-? ?(["']?)(\w+)\1([^\n]*)\n(?:([^\n]*)\n[\s\S]*?)??(?:^\s*\2$|$(?![\s\S]))/gm;
const QUOTED = /"(?:[^"\\]|\\[\s\S])*"|'[^']*'/g;
/** The text of an edit or a script, in a line that goes on to do something worth keeping. */
const INLINE_SOURCE = new RegExp(
  `(\\b(?:sed|perl)(?: -\\S{1,20}| ''){1,4} |\\b(?:python[\\d.]*|node|ruby) -[ce] |\\b(?:echo|printf) (?=(?:${QUOTED.source}) ?>))(?:${QUOTED.source})`,
  'g',
);

/** What a command is for, in the words that people ask with. */
const PURPOSES: [purpose: string, sign: RegExp][] = [
  ['run the tests', /\b(?:tests?|pytest|vitest|jest|mocha|rspec|phpunit|unittest|tox|nextest|ctest)\b/],
  ['lint', /\b(?:lint|eslint|ruff|biome|clippy|flake8|pylint|rubocop|vet|shellcheck)\b/],
  ['check types', /\b(?:typecheck|tsc|mypy|pyright)\b/],
  ['format', /\b(?:fmt|gofmt|prettier|black)\b/],
  ['install dependencies', /\b(?:install|npm ci|uv sync|mod (?:download|tidy))\b/],
  ['build', /\b(?:build|compile|cmake)\b/],
  ['migrate the database', /\bmigrate\b/],
  ['deploy', /\b(?:deploy|publish|(?:terraform|kubectl) apply)\b/],
  [
    'start the app',
    /(?<!\/)\b(?:dev|start|serve|server|runserver|uvicorn|compose up|(?:cargo|go|flask) run)\b/,
  ],
];

/** Secrets that only their place in a command gives away. */
const SECRET_ARGUMENTS = [
  /(\b(?:sshpass|login|mongo\w*)\b[^\n|;&]{0,200}? -p ?|\bredis-cli\b[^\n|;&]{0,200}? -a |--(?:password|passphrase|token|secret|api-key)[= ]|\bsecret set \S+ (?:-b|--body) )(?![$-]|"\$)(?:"[^"]*"|'[^']*'|\S+)/g,
  /(\b(?:echo|printf) (?:-n )?)(?!"?\$)[^\n|;&]{1,500}(?= \| [^\n|;&]{0,200}?(?:secret|passw|login|sudo -S))/g,
];

/** One line. Of a here-document or a quoted text of several lines, only a commit's subject stays. */
function withoutBodies(source: string): string {
  return source
    .replace(/\s{40,}/g, (space) => (space.includes('\n') ? '\n' : ' '))
    .replace(/\\\n\s*/g, '')
    .replace(/\$\(cat <<-? ?(["']?)(\w+)\1\n([^\n]*)[\s\S]*?\n\s*\2\s*\)/g, (_, __, ___, first, at, whole) =>
      /\bgit\b.* commit\b[^\n]*$/.test(whole.slice(0, at)) ? first.replaceAll('"', "'") : '…',
    )
    .replace(HEREDOC, (_, __, ___, rest) => `<<…${rest}`)
    .replace(QUOTED, (quoted) => quoted.replace(/\n[\s\S]*(?=.$)/, '…'))
    .replace(INLINE_SOURCE, '$1…')
    .trim()
    .replace(/\s*\n\s*/g, '; ');
}

function unquoted(line: string): string {
  return line.replace(QUOTED, '""').replace(/\d?>&\d|&>/g, '>');
}

function bare(step: string): string {
  return step
    .replace(LEAD_IN, '')
    .slice(0, LONGEST_COMMAND)
    .replace(/[\s)}]+$/, '');
}

function isIncidental(step: string): boolean {
  const words = bare(step);
  return words === '' || INCIDENTAL.test(words);
}

/** The steps of a line that do something, without their quoted texts. */
function stepsOf(line: string): string[] {
  return unquoted(line)
    .split(/[;&|]+/)
    .filter((step) => !isIncidental(step))
    .map(bare);
}

/** The same without git, requests and loops, which say nothing of how a project is worked on. */
export function toolStepsOf(line: string): string[] {
  return stepsOf(line).filter((step) => !/^(?:git|gh|for|while|curl) /.test(step));
}

/** What a line is for, in the words of `PURPOSES`. */
export function purposesOf(line: string): string[] {
  const steps = toolStepsOf(line);
  return [...new Set(steps.flatMap((step) => PURPOSES.find(([, sign]) => sign.test(step))?.[0] ?? []))];
}

/** A shell command as it is kept: redacted, on one line. Nothing for one that only looks around or edits. */
export function commandOf(source: string, description = ''): Command | undefined {
  const whole = withoutBodies(redact(source.slice(0, LONGEST_SOURCE).replaceAll('\r\n', '\n')));
  if (stepsOf(whole).length === 0) return undefined;
  const safe = SECRET_ARGUMENTS.reduce((text, secret) => text.replace(secret, '$1[redacted]'), whole);
  const line = safe.length > LONGEST_COMMAND ? `${safe.slice(0, LONGEST_COMMAND).toWellFormed()}…` : safe;
  const unsaid = purposesOf(line).filter(
    (purpose) => !description.toLowerCase().includes(purpose.split(' ').at(-1) ?? ''),
  );
  const purpose = [redact(description), ...unsaid]
    .filter(Boolean)
    .join(', ')
    .replace(/[\s`]+/g, ' ')
    .slice(0, LONGEST_PURPOSE)
    .trim();
  return purpose ? { line, purpose } : { line };
}

/** Whether the line's exit status is that of the work in it, and not of a filter or a step after it. */
export function tellsItsStatus(line: string): boolean {
  const last =
    unquoted(line)
      .split(/\|\||[;|]|(?<!&)&(?!&)/)
      .at(-1) ?? '';
  return /\bpipefail\b/.test(line) || !last.split('&&').every(isIncidental);
}

/** The text of a command's passage. `readCommand` reads it back. */
export function writeCommand({ line, purpose }: Command, outcome: Outcome, commit?: string): string {
  return `Command${purpose ? ` (${purpose})` : ''} \`${line}\` ${outcome}${commit ? `, and made commit ${commit}` : ''}.`;
}

export function readCommand(text: string): { line: string; outcome: Outcome; commit?: string } | undefined {
  const [, line, outcome, commit] =
    /^Command[^`]* `(.*)` (\w+)(?:, and made commit (\w+))?\.$/.exec(text) ?? [];
  return line ? { line, outcome: outcome as Outcome, commit } : undefined;
}
