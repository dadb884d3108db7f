const DEFAULT_TAGS = /^(linux|unix|amd64|cgo|gc|go1\.\d+)$/;

/** Evaluates a constraint such as `linux && !(race || debug)`, taking its tokens as it goes. */
function anyOf(tokens: string[]): boolean {
  let result = allOf(tokens);
  while (tokens[0] === '||' && tokens.shift()) result = allOf(tokens) || result;
  return result;
}

function allOf(tokens: string[]): boolean {
  let result = term(tokens);
  while (tokens[0] === '&&' && tokens.shift()) result = term(tokens) && result;
  return result;
}

function term(tokens: string[]): boolean {
  const token = tokens.shift() ?? '';
  if (token === '!') return !term(tokens);
  if (token !== '(') return DEFAULT_TAGS.test(token);
  const result = anyOf(tokens);
  tokens.shift();
  return result;
}

/** Whether a build for Linux with no tags takes the file that has this text before its package clause. */
export function isBuiltByDefault(header: string): boolean {
  const constraint = /^\/\/go:build (.{1,500})/m.exec(header)?.[1];
  return !constraint || anyOf(constraint.match(/[\w.]+|&&|\|\||[!()]/g) ?? []);
}
