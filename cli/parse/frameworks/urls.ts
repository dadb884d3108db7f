import { type AddressUse, ELSEWHERE, HOLE } from '../../../worker/core/address-facts';
import { NONE } from '../../../worker/core/facts';
import type { Extraction } from '../extraction';
import type { SyntaxNode } from '../syntax';
import { type Framework, type Hook, SCRIPTS } from './framework';
import { bindingOf } from './reading/bindings';
import { CALLS, type CallParts, callOf, entriesOf, isLambda, wordOf } from './reading/calls';
import { claim, isClaimed, methodsIn, VERB } from './reading/routes';
import { type DraftText, returnedBy, STRINGS, sketchOf, textOf, valueBehind } from './reading/texts';
import { namesOtherHost, urlPathOf } from './reading/url-paths';

/** `get`, `$post`, `httpPut`, `getJson`, `PostAsJsonAsync`, `getForObject` and their kin. */
const NAMED_METHOD =
  /^(?:\$|http_?|api_?)?(get|post|put|patch|delete|del|head|options)(?:_?json|For(?:Object|Entity|Location)|(?:String|FromJson|AsJson)?Async|Form|_?Request)?$/i;
/** Requests whose method is among the arguments, and else is GET. */
const REQUESTS =
  /^(\$?fetch|\w+Fetch|ofetch|useSWR|axios|ky|got|ajax|request|Request|NewRequest(WithContext)?|HttpRequestMessage|EventSource|WebSocket|urlopen|inject|exchange|visit|goto|websocket_connect)$/;
/** Requests only when the method comes first, as in `xhr.open('GET', url)`. */
const WITH_METHOD = /^(open|call|json|stream|intercept|\w*Request)$/;
const LINKS = /^(redirect|redirect_to|Redirect|RedirectResponse|navigate|navigateTo)$/;
const URL_WORD = /\b(ur[li]|route|endpoint|api|prefix|href)s?\b/;
const PRIVATE_WORD = /\b(key|secret|password|dir|directory|folder|file)\b/;
const CLIENT = /client|http|api|axios|request|fetch|session|agent|ky$/i;
const API_PATH = /^…?\/(api|v\d+)(\/|$)/;
const ATTRIBUTES = /^(href|to|action|src)$/;

/** The strings that a request has taken. They are not mentioned a second time. */
const taken = new WeakSet<SyntaxNode>();

/** Whether a name such as `ITEMS_URL` or `routes.item` says that it holds a URL. */
function namesUrl(name: string): boolean {
  const words = name
    .slice(0, 120)
    .replace(/(?<=[a-z])(?=[A-Z])|_/g, ' ')
    .toLowerCase();
  return URL_WORD.test(words) && !PRIVATE_WORD.test(words);
}

/** How a URL is used. A link is a mention with the method GET, and a constant one with none. */
type Manner = Pick<AddressUse, 'method' | 'isMention'>;

const LINK: Manner = { method: 'GET', isMention: true };

function addUse(name: DraftText, at: SyntaxNode, { method, isMention }: Manner, file: Extraction): void {
  const use = { name, line: at.line, owner: file.owner?.index ?? NONE, method: method?.toUpperCase() };
  file.addresses.uses.push({ ...use, kind: 'route', isMention: isMention || !method || undefined });
}

function isForOtherHost(receiver: SyntaxNode | undefined): boolean {
  const client = callOf(receiver) ? receiver : bindingOf(receiver)?.value;
  return client !== undefined && namesOtherHost(client.text.slice(0, 500));
}

function requestOf({
  name,
  args,
  keywords,
  receiver,
}: CallParts): (Manner & { url?: SyntaxNode }) | undefined {
  if (LINKS.test(name)) return { ...LINK, url: args[0] };
  // Spring's clients name the method first, as in `client.get().uri(url)`.
  if (name === 'uri') return { url: args[0], method: VERB.exec(callOf(receiver)?.name ?? '')?.[0] };
  const named = NAMED_METHOD.exec(name)?.[1]?.replace(/^del$/i, 'delete');
  if (named) return { url: args[0] ?? keywords.get('url'), method: named };
  if (!REQUESTS.test(name) && !WITH_METHOD.test(name)) return undefined;
  const at = args.findIndex((argument) => methodsIn(argument) && /["'.]/.test(argument.text));
  if (at >= 0) return { url: args[at + 1] ?? args[0], method: methodsIn(args[at])?.[0] };
  if (!REQUESTS.test(name)) return undefined;
  const objects = args.slice(0, 2).map((argument) => valueBehind(argument) ?? argument);
  const options = new Map([...keywords, ...objects.flatMap((object) => [...entriesOf(object)])]);
  const method = options.get('method') ?? options.get('type');
  const url = options.get('url') ?? args[0];
  if (method) return { url, method: methodsIn(method)?.[0] };
  // Options that come from elsewhere may hold any method.
  const isOpen = objects[1] !== undefined && objects[1].type !== 'object' && /fetch/i.test(name);
  return { url, method: isOpen ? undefined : 'GET' };
}

const request: Hook = (node, file) => {
  if (file.addresses.hasOwnRoutes) return;
  const call = callOf(node);
  const made = call && requestOf(call);
  if (!call || !made?.url || isClaimed(node) || node.parent?.type === 'decorator') return;
  // With a handler after the path, it declares a route of a framework that is not known.
  if (
    VERB.test(call.name) &&
    call.args.slice(1).some(isLambda) &&
    !CLIENT.test(call.receiver?.text ?? '') &&
    call.receiver?.text !== '$'
  )
    return claim(node);
  const isClient = CLIENT.test(call.receiver?.text.slice(-80) ?? '') || REQUESTS.test(call.name);
  if (!isClient && !/[/]/.test(made.url.text) && !namesUrl(made.url.text)) return;
  const text = textOf(made.url, file);
  // A client with a base takes `users/7` for `/users/7`.
  const isBelowBase = isClient && /^[a-z][\w-]*\/[^.]*$/.test(sketchOf(text));
  const path = urlPathOf(isBelowBase ? [`${HOLE}/`, ...text] : text);
  if (!path || path[0] === ELSEWHERE || path.every((piece) => piece === HOLE)) return;
  taken.add(made.url);
  if (!isForOtherHost(call.receiver)) addUse(path, made.url, made, file);
};

/** The whole expression that a string is a piece of. */
function wholeOf(node: SyntaxNode): SyntaxNode {
  const { parent } = node;
  return parent &&
    /^(binary|additive|concatenated)/.test(parent.type) &&
    (parent.has('+') || !parent.field('operator'))
    ? wholeOf(parent)
    : node;
}

/** The key under which the definition being read holds a value: none for its own, or that of its table. */
function keyOf(value: SyntaxNode, file: Extraction): string | undefined {
  const { owner } = file;
  let inner = value;
  let outer = value.parent;
  while (
    outer &&
    /^(expression_list|return_statement|statement_list|statement_block|block|as_expression)$/.test(outer.type)
  )
    [inner, outer] = [outer, outer.parent];
  if (!outer || !owner) return undefined;
  if (outer.type === 'pair' && inner === outer.last)
    return file.owner?.definition.kind === 'constant' ? wordOf(outer.first) : undefined;
  if (owner.definition.kind === 'constant' || owner.definition.kind === 'field')
    return /declarat|assignment|spec$|definition|element$|item$|enum/.test(outer.type) ? '' : undefined;
  return returnedBy(outer) === value && owner.definition.end === outer.endLine ? '' : undefined;
}

/** A URL outside a request: in a link, or in a constant from which other files may take it. */
const mention: Hook = (string, file) => {
  if (!string.text.includes('/') || string.end - string.start > 400) return;
  const node = wholeOf(string);
  if (taken.has(node) || taken.has(node.parent ?? node)) return;
  taken.add(node);
  const attribute = node.parent?.type === 'jsx_expression' ? node.parent.parent : node.parent;
  const isLink = attribute?.type === 'jsx_attribute' && ATTRIBUTES.test(attribute.first?.text ?? '');
  const key = isLink ? undefined : keyOf(node, file);
  if ((!isLink && key === undefined) || isClaimed(node)) return;
  const path = urlPathOf(textOf(node, file));
  if (!path) return;
  const sketch = sketchOf(path);
  // A path under another name is more likely a file's, and stays here.
  if (!isLink && !API_PATH.test(sketch) && !namesUrl(`${file.owner?.definition.name} ${key}`)) return;
  if (file.owner && key !== undefined) file.addresses.texts.push([file.owner.index, key, path]);
  const isPrefix = /prefix|base/i.test(key || (file.owner?.definition.name ?? '')) && !isLink;
  if (sketch !== ELSEWHERE && /\w/.test(sketch) && !isPrefix)
    addUse(path, node, isLink && attribute.first?.text !== 'action' ? LINK : {}, file);
};

/** URLs in clients and tests, in any language. */
export const urls: Framework = {
  name: 'urls',
  languages: [...SCRIPTS, ...'python ruby go java kotlin csharp php rust swift'.split(' ')],
  sign: /["'`}]\/[\w"'`~@$]|%[sv]\/|:\/\/(?:localhost|127\.|\$|\{)|(?:[cC]lient|axios|[hH]ttp|api|requests?)\.(?:get|post|put|patch|delete)\b|[fF]etch\(|(?:URL|Url|_url|API)\w* = ["'`]http/,
  hooks: {
    [CALLS]: request,
    [STRINGS]: mention,
    // JavaScript's own rule passes over the plain strings of an object.
    object(node, file, read) {
      for (const { last } of node.childrenOf('pair')) if (last?.type === 'string') mention(last, file, read);
    },
  },
};
