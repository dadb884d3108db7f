// Every pattern starts at a literal and looks a bounded way ahead, so the time taken is linear in the text.

const MARK = '[redacted]';

/** Keys that their issuers made recognisable. */
const ISSUED = [
  /(?:(?:sk|xai|pplx|nvapi|csk|tvly)-|(?:sk|gsk|pcsk|r8|hf)_)(?=[\w-]{0,40}[A-Za-z\d]{16})[\w-]{20,}|sk-(?=[\w-]{0,40}\d)[\w-]{20,}/,
  /sk-(?:ant|proj|svcacct|admin|or)-[\w-]{8,}/,
  /(?:[sr]k_(?:live|test)|whsec|gh[pousr]|github_pat|dckr_pat|shp(?:at|ss|ca|pa)|do[por]_v1|lin_api|sntry[su]|sbp|sb_secret|figd|lsv2|glsa|glc)_[\w-]{16,}/,
  /sheaf_(?=[\w-]{0,60}[A-Z\d])[\w-]{20,}|(?:npm|ntn|napi|secret)_[A-Za-z\d]{30,}|npg_[A-Za-z\d]{12,}/,
  /(?:gl(?:pat|dt|rt|ptt)|xox[abeoprs]|xapp|pypi(?=-Ag)|GOCSPX|PMAK|AGE-SECRET-KEY)-[\w-]{10,}/,
  /(?:AIza|ya29\.|hv[sb]\.|ATATT3)[\w=-]{20,}|SG\.[\w-]{16,100}\.[\w-]{16,}/,
  /(?:AKIA|ASIA)[A-Z\d]{16}\b|(?:SK|dapi|key-)[a-f\d]{32}\b/,
  /eyJ[\w-]{8,1000}\.[\w-]{2,16000}(?:\.[\w-]*){1,3}/,
];

/** A key starts a word, or follows an escape or a colour code. Inside a word, `sk-` is the end of `task-` or `disk-`. */
const ISSUED_KEY = new RegExp(
  `(?:\\b|(?<=\\\\[nt]|%3D|%20|_|\\[[\\d;]{0,40}[mK]))(?:${ISSUED.map(({ source }) => source).join('|')})`,
  'g',
);

const SECRET_NAME =
  'pass(?:word|wd|phrase|code)|(?<=_)pass|pwd|secret|token|credentials?|(?:api|access|private|auth|account|signing|encryption|master|license|subscription)[_ -]?key|(?<=[A-Z]_)key';
const VALUE = `"(?<double>[^"\\n]{1,4000})"|'(?<single>[^'\\n]{1,4000})'|\`(?<ticked>[^\`\\n]{1,4000})\`|(?<bare>[^\\s"'\`,;&<>()[\\]{}\\\\]{1,4000})`;

const ASSIGNED = new RegExp(
  `(?<name>${SECRET_NAME})(?:[_-]?(?:key|base|value|\\d{1,2})){0,2}` +
    `(?<sign>(?:\\\\?["'\`]|\\*\\*)?\\]?(?:: ?(?:string|str|&str))? {0,3}(?::=|=>|[:=](?![:=]))(?:\\*\\*)?[ \\t]{0,8}| (?:is|was|to):? |(?<=--[\\w-]{1,30}) )` +
    `\\\\?(?:${VALUE})`,
  'gi',
);

/** Stands for a secret and is none: `$TOKEN`, `<your key>`, `{{ secrets.X }}`, `****`. */
const PLACEHOLDER = /^(?:\$[{(]|\$[A-Z_]+$|[<{[]|%\w+%$|[*x.…•]+$|(?:true|false|null|none|nil|undefined)$)/i;
/** `config.apiKey`, `MAX_TOKEN_2`, `Base64String`, `./certs/tls.key`. */
const REFERENCE =
  /^(?:[a-z_$]\w{0,24}(?:\??\.[a-z_$]\w{0,40})+!?|[A-Z]+(?:_[A-Z\d]+)+|~?\.{0,2}\/[a-z][\w.-]{0,24}\/.*)$/;
const TYPE_NAME =
  /^(?:[A-Z][a-z]{2,}|u?int|[uif]|bytes)\d{1,3}(?:[A-Z][a-z]{2,})+$|^[a-z]+(?:[A-Z][a-z]{2,})*(?:8|16|32|64|256)$/;

/** Code inside a string, as long as it holds no string of its own: `${name(32)}`, `#{Time.now}`. */
const INTERPOLATION = /[$#]\{[A-Za-z_][\w.]{0,60}(?:\([\w., ]{0,60}\))?\}/g;
/** Where a Rails route leads: `"/reset_password" => "login#reset_password"`. */
const ACTION = /^[a-z_/]{1,60}#[a-z_]{0,40}password$/;
/** A file of one language's messages: `src/lang/de-DE.json`, `locales/fr/auth.yml`, `messages_ja.properties`. */
const TRANSLATION =
  /(?:^|\/)(?:(?:langs?|locales?|i18n|l10n|intl|translations?)\/(?:[\w-]{1,40}\/)?(?:\w{1,40}\.)?|messages[_./])[a-z]{2}(?:[_-][A-Za-z]{2,4}){0,2}(?:\/[\w/-]{1,200})?\.(?:json|ya?ml|toml|properties|po|arb|ftl|php|[jt]s)$/;

/** `holdsLabels` is for a translation, where "password" leads to the word for it, and only a key's shape is secret. */
function isSecret(
  name: string,
  sign: string,
  written: string,
  isQuoted: boolean,
  holdsLabels: boolean,
): boolean {
  if (PLACEHOLDER.test(written) || written.includes(MARK) || REFERENCE.test(written)) return false;
  if (sign.includes('=>') && ACTION.test(written)) return false;
  const value = written.replace(INTERPOLATION, '');
  const isPassword = /^(?:pass|pwd)/i.test(name);
  if (isPassword && holdsLabels) return /^[!-~]+$/.test(value) && /\d/.test(value);
  const isProse = !/[:=]/.test(sign);
  if (isPassword && isQuoted && !isProse) return value.length > 2;
  if (/\s/.test(value)) return isPassword && !isProse;
  if (TYPE_NAME.test(value)) return false;
  // A line of an environment file, where even a plain word is the secret itself.
  if (sign === '=' && /^(?:PASS|SECRET|TOKEN|API_?KEY)/.test(name) && value.length > 3) return true;
  const isMixed = /\d/.test(value) && /[a-z]/i.test(value);
  if (isPassword)
    return (
      value.length > 5 && (isQuoted || /\d|[!@#%^*+]./.test(value) || (!isProse && /\w-\w+-\w/.test(value)))
    );
  // Some keys happen to have no digit, but no name changes case so often.
  return (
    (isMixed && value.length >= (isProse ? 12 : 8)) ||
    (value.length >= 20 && /(?:[A-Z]{2}[a-z].{0,12}){2}/.test(value))
  );
}

function withoutAssigned(text: string, holdsLabels = false): string {
  let kept = '';
  let from = 0;
  ASSIGNED.lastIndex = 0;
  for (let match = ASSIGNED.exec(text); match; match = ASSIGNED.exec(text)) {
    const { name = '', sign = '', double, single, ticked, bare } = match.groups ?? {};
    const written = double ?? single ?? ticked ?? bare ?? '';
    const start = ASSIGNED.lastIndex - written.length - (bare ? 0 : 1);
    const value = written.replace(bare ? /[.:]$/ : /\\$/, '');
    const isCalled = bare !== undefined && text[ASSIGNED.lastIndex] === '(';
    if (!isCalled && isSecret(name, sign, value, !bare, holdsLabels)) {
      kept += text.slice(from, start) + MARK;
      from = start + value.length;
    } else if (!bare) {
      // A quoted text that is no secret may still hold one.
      ASSIGNED.lastIndex = start;
    }
  }
  return kept + text.slice(from);
}

/** From an opening tag to its own closing one, or to the end. A tag in backticks is only being talked about. */
function withoutPrivate(text: string): string {
  let kept = '';
  let from = 0;
  let depth = 0;
  for (const { 0: tag, 1: slash, index } of text.matchAll(/<(\/?)private(?:\s[^<>]{0,100})?>/gi)) {
    if (depth === 0 && (slash || (text[index - 1] === '`' && text[index + tag.length] === '`'))) continue;
    if (depth === 0) kept += text.slice(from, index) + MARK;
    depth += slash ? -1 : 1;
    from = index + tag.length;
  }
  return depth > 0 ? kept : kept + text.slice(from);
}

/** Replaces what follows the pattern's first group. */
function masking(pattern: RegExp): (text: string) => string {
  return (text) => text.replace(pattern, `$1${MARK}`);
}

/** Secrets that run over lines. Each has what stays as its first group. */
const KEY_BLOCKS = [
  // A key that was cut short has no last line.
  /()-----BEGIN [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:(?:(?!-----)[\s\S]){0,20000}-----END [A-Z\d ]{0,50}-----|(?:(?:[\s"'+>]|\\[nr]){0,40}(?:[A-Za-z\d+/=]{16,}|(?:Proc-Type|DEK-Info): \S+)){1,400})/g,
  /(Private-Lines: \d{1,3}\s{1,2})(?:[A-Za-z\d+/=]{4,100}\s{1,2}(?!\[redacted)){1,200}/g,
];

const LINE_RULES: ((text: string, holdsLabels?: boolean) => string)[] = [
  // `host:8080/@scope` is a port and a path.
  masking(
    /(:\/\/[^\s:/]{0,128}:)(?!\d{1,5}[/?#]|\$\{|\[redacted\]@)(?:[^\s/"'`]{1,256}|[^\s@"'`]{1,256})(?=@[\w[$])/g,
  ),
  masking(/(:\/\/)[\w-]{20,200}(?=:?@)/g),
  masking(
    /(hooks\.slack\.com\/(?:services|workflows)\/|discord(?:app)?\.com\/api\/webhooks\/|api\.telegram\.org\/bot)[\w/:-]{16,}/g,
  ),
  masking(
    /(Authorization["']?[:=,] ?["']?(?:Bearer|Basic|Token) |\bBearer (?=[\w.~+/-]{0,200}\d))(?![a-z]+_(?:token|key)\b)[\w.~+/=-]{12,}/gi,
  ),
  masking(/([?&](?:sig|signature|key|X-(?:Amz|Goog)-Signature)=)[\w%+/=-]{20,}/g),
  masking(
    /(\bcurl [^\n]{0,200}?(?:-u|--user) ["']?[^\s:]{1,64}:|\bmysql(?:dump)? [^\n]{0,200}? -p["']?)(?![$[])[^\s"']{3,256}/g,
  ),
  withoutAssigned,
];

const RULES = [withoutPrivate, ...KEY_BLOCKS.map(masking), ...LINE_RULES];

/** Each rule needs one of these. Most signatures have none, and cost only this search and that for a key. */
const ANY_HINT =
  /private|:\/\/|\.(?:com|org)\/|Bearer |Authorization|sig(?:nature)?=|curl |mysql|pass|pwd|secret|token|credential|key/i;

/** In a pasted log, a colour code joins the word after it, which hides a key from redaction and a word from search. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: a colour code starts with ESC.
const COLOUR_CODE = /\x1b(?:\[[\d;]{0,40}[mK])?/g;

function withoutSecrets(text: string): string {
  const keyless = text.replace(ISSUED_KEY, MARK);
  return ANY_HINT.test(keyless) ? RULES.reduce((result, rule) => rule(result), keyless) : keyless;
}

/** Takes out secrets, colour codes and what Postgres cannot store. Doing so twice changes nothing more. */
export function redact(text: string): string {
  const plain = text.toWellFormed().replace(COLOUR_CODE, '');
  if (!plain.includes('\0')) return withoutSecrets(plain);
  // NUL parts two words, except where it stands within a secret, or between the letters of UTF-16.
  const joined = plain.replaceAll('\0', '');
  const safe = withoutSecrets(joined);
  if (safe !== joined || /(?:[^\0]\0){4}/.test(plain)) return safe;
  return withoutSecrets(plain.replace(/(?<=[^\s\0])\0+(?=[^\s\0])/g, ' ').replaceAll('\0', ''));
}

/** A mark, and the line ends of the text that it replaces. */
function markFor(hidden: string): string {
  return MARK + '\n'.repeat(hidden.split('\n').length - 1);
}

/** In code `<Private>` is a component or a type, and a tag that is never closed is only being talked about. */
function withoutPrivateBlocks(text: string): string {
  const opened: number[] = [];
  const blocks: { start: number; end: number }[] = [];
  for (const { 0: tag, 1: slash, index } of text.matchAll(/<(\/?)private(?:\s[^<>]{0,1000})?(?<!\/)>/g)) {
    if (!slash) opened.push(index);
    const start = slash ? opened.pop() : undefined;
    if (start === undefined) continue;
    while ((blocks.at(-1)?.start ?? -1) > start) blocks.pop();
    blocks.push({ start, end: index + tag.length });
  }
  let kept = '';
  let from = 0;
  for (const { start, end } of blocks) {
    kept += text.slice(from, start) + markFor(text.slice(start, end));
    from = end;
  }
  return kept + text.slice(from);
}

/** A line keeps its colour codes unless it holds a secret, which they may part from its name or cut in two. */
function lineWithoutSecrets(line: string, holdsLabels: boolean): string {
  const plain = line.replace(COLOUR_CODE, '');
  const keyless = plain === line ? line : plain.replace(ISSUED_KEY, MARK);
  const safe = ANY_HINT.test(keyless)
    ? LINE_RULES.reduce((result, rule) => rule(result, holdsLabels), keyless)
    : keyless;
  return safe === plain ? line : safe;
}

/** Takes the secrets out of a file, and leaves every line at its number. */
export function redactSource(text: string, path = ''): string {
  const holdsLabels = TRANSLATION.test(path);
  const hide = (block: string, kept: string): string => kept + markFor(block.slice(kept.length));
  const open = withoutPrivateBlocks(text.toWellFormed());
  return KEY_BLOCKS.reduce((result, pattern) => result.replace(pattern, hide), open)
    .replace(ISSUED_KEY, MARK)
    .split('\n')
    .map((line) => lineWithoutSecrets(line, holdsLabels))
    .join('\n');
}
