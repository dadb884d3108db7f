import { createHash } from 'node:crypto';
import { countTokens } from '../../worker/core/budget';
import type { ProviderRequest, Reply } from './provider';
import type { Json, Usage } from './wire/wire';

// The providers' documented rules.
export const SHORTEST_CACHED = 1024;
const MOST_BREAKPOINTS = 4;
const LOOKBACK_BLOCKS = 20;
export const OPENAI_CACHE_STEP = 128;

/** One block of a prompt, with the hash and the size of the prompt up to its end. */
interface Block {
  fields: Json;
  role: string;
  prefix: string;
  tokens: number;
}

const listed = (content: Json): Json[] =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []);

function partsOf({ format, json }: ProviderRequest): [role: string, fields: Json][] {
  const preamble = [...listed(json.tools), ...listed(json.system ?? json.instructions)];
  const messages = format === 'responses' ? listed(json.input) : json.messages;
  return [
    ...preamble.map((fields) => ['preamble', fields]),
    ...messages.flatMap((message: Json) =>
      (format === 'anthropic' ? listed(message.content) : [message]).map((fields) => [
        message.role ?? '',
        fields,
      ]),
    ),
  ];
}

function wordsIn(value: Json): string {
  if (typeof value !== 'object' || value === null) return typeof value === 'string' ? value : '';
  const isWords = ([name]: [string, unknown]): boolean =>
    !/^(type|role|signature|data|cache_control)$/.test(name);
  return Object.entries(value)
    .filter(isWords)
    .map(([, inner]) => wordsIn(inner))
    .join(' ');
}

function signatureIn(fields: Json): string | undefined {
  return fields.signature ?? fields.encrypted_content ?? fields.reasoning_details?.[0]?.signature;
}

function faultIn(blocks: Block[]): string | undefined {
  if (blocks.filter(({ fields }) => fields.cache_control).length > MOST_BREAKPOINTS)
    return 'too many breakpoints';
  const calls = new Set<string>();
  for (const [index, { fields }] of blocks.entries()) {
    const signature = signatureIn(fields);
    if (signature && signature !== blocks[index - 1]?.prefix)
      return 'the prefix under a thinking block has changed';
    if (fields.type === 'tool_use' || fields.type === 'function_call') calls.add(fields.call_id ?? fields.id);
    for (const { id } of fields.tool_calls ?? []) calls.add(id);
    const answered = fields.tool_use_id ?? fields.tool_call_id ?? fields.call_id;
    if (answered && !calls.has(answered)) return 'a tool result has no call';
  }
  return undefined;
}

/**
 * Bills prompts by prefix as Anthropic and OpenAI document it, signs thinking, and refuses what they refuse.
 * Its cache never expires by itself.
 */
export class Billing {
  /** One for each request that was not refused. */
  readonly bills: Usage[] = [];
  readonly refusals: string[] = [];
  readonly #cache = new Set<string>();
  readonly #sizes = new Map<string, number>();
  readonly #hasCache: boolean;

  constructor({ hasCache = true } = {}) {
    this.#hasCache = hasCache;
  }

  /** `reply` with its usage and its signature, or a refusal. */
  answer(request: ProviderRequest, reply: Reply): Reply {
    const blocks = this.#blocksOf(request);
    const message = faultIn(blocks);
    if (message) {
      this.refusals.push(message);
      return { error: { status: 400, message } };
    }
    const cached =
      request.format === 'anthropic' ? this.#atBreakpoints(blocks, request.json) : this.#automatic(blocks);
    const usage = { input: blocks.at(-1)?.tokens ?? 0, ...cached, output: countTokens(reply.text ?? '') };
    this.bills.push(usage);
    return { ...reply, usage, signature: blocks.at(-1)?.prefix };
  }

  #blocksOf(request: ProviderRequest): Block[] {
    let prefix = String(request.json.model);
    let tokens = 0;
    return partsOf(request).map(([role, fields]) => {
      const { cache_control: _, ...content } = fields;
      prefix = createHash('sha1')
        .update(prefix + role + JSON.stringify(content))
        .digest('hex');
      tokens = this.#sizes.get(prefix) ?? tokens + countTokens(wordsIn(content));
      this.#sizes.set(prefix, tokens);
      return { fields, role, prefix, tokens };
    });
  }

  #atBreakpoints(blocks: Block[], body: Json): Pick<Usage, 'cacheRead' | 'cacheWrite'> {
    const isMarked = (block: Block): boolean =>
      block.fields.cache_control || (body.cache_control && block === blocks.at(-1));
    const marked = blocks.filter(
      (block) => this.#hasCache && isMarked(block) && block.tokens >= SHORTEST_CACHED,
    );
    const reachable = marked.flatMap((block) =>
      blocks.slice(0, blocks.indexOf(block) + 1).slice(-LOOKBACK_BLOCKS),
    );
    const cacheRead = Math.max(
      0,
      ...reachable.filter(({ prefix }) => this.#cache.has(prefix)).map(({ tokens }) => tokens),
    );
    for (const { prefix } of marked) this.#cache.add(prefix);
    return { cacheRead, cacheWrite: (marked.at(-1)?.tokens ?? 0) - cacheRead };
  }

  #automatic(blocks: Block[]): Pick<Usage, 'cacheRead' | 'cacheWrite'> {
    const known = blocks.findLast(({ prefix }) => this.#cache.has(prefix))?.tokens ?? 0;
    if (this.#hasCache) for (const { prefix } of blocks) this.#cache.add(prefix);
    return { cacheRead: known < SHORTEST_CACHED ? 0 : known - (known % OPENAI_CACHE_STEP), cacheWrite: 0 };
  }
}
