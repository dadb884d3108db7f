import type { Child } from 'hono/jsx';
import { Lexer, type MarkedToken, type Token } from 'marked';
import { termsOf } from '../../core/terms';
import { Table, type View } from './parts';

// Stored text becomes elements here, and never HTML, so whatever markup it holds stays text.

/** Some Markdown takes quadratic time, or a stack frame for each sign. What is longer or deeper is shown as written. */
const LONGEST_MARKDOWN = 12_000;
const DEEPEST = 16;
const WORD = /([\p{L}\p{M}\p{N}_]+)/u;
/** An excerpt starts this many words and gaps before its first match. */
const LEAD_IN = 24;

const WRAPPERS = {
  strong: 'strong',
  em: 'em',
  del: 'del',
  paragraph: 'p',
  blockquote: 'blockquote',
  heading: 'h3',
} as const;

function elementOf(token: MarkedToken, depth: number): Child {
  if (depth > DEEPEST) return token.raw;
  const elementsOf = (tokens: Token[]): Child[] =>
    tokens.map((inner) => elementOf(inner as MarkedToken, depth + 1));
  switch (token.type) {
    case 'strong':
    case 'em':
    case 'del':
    case 'paragraph':
    case 'blockquote':
    case 'heading': {
      const Element = WRAPPERS[token.type];
      return <Element>{elementsOf(token.tokens)}</Element>;
    }
    case 'list': {
      const items = token.items.map(({ tokens }) => <li>{elementsOf(tokens)}</li>);
      return token.ordered ? <ol start={Number(token.start)}>{items}</ol> : <ul>{items}</ul>;
    }
    case 'table': {
      const rows = token.rows.map((cells) => cells.map(({ tokens }) => elementsOf(tokens)));
      return <Table head={token.header.map(({ tokens }) => elementsOf(tokens))} rows={rows} />;
    }
    case 'link':
      if (!/^https?:\/\//i.test(token.href)) return token.raw;
      return (
        <a href={token.href} title={token.href} rel="noreferrer">
          {elementsOf(token.tokens)}
        </a>
      );
    case 'code':
      return <pre>{token.text}</pre>;
    case 'codespan':
      return <code>{token.text}</code>;
    case 'text':
      return token.tokens ? elementsOf(token.tokens) : token.text;
    case 'escape':
      return token.text;
    case 'br':
      return <br />;
    case 'hr':
      return <hr />;
    default:
      return token.raw;
  }
}

function tokensOf(text: string): MarkedToken[] | undefined {
  if (text.length > LONGEST_MARKDOWN) return undefined;
  try {
    return Lexer.lex(text, { gfm: true, breaks: true }) as MarkedToken[];
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
}

export function Markdown({ text }: { text: string }): View {
  const tokens = tokensOf(text);
  if (!tokens) return <p class="text">{text}</p>;
  return <div class="prose">{tokens.map((token) => elementOf(token, 0))}</div>;
}

/** A message of Sheaf's own, in which commands stand between backticks. */
export function Message({ text }: { text: string }): View {
  return <>{text.split('`').map((part, at) => (at % 2 ? <code>{part}</code> : part))}</>;
}

/** A text from just before its first match, with each word marked that search takes for one of the query's. */
export function marked(text: string, query: string): { words: Child[]; isMatched: boolean } {
  const wanted = new Set(termsOf(query));
  const parts = text
    .split(WORD)
    .map((part) => ({ part, isMatch: termsOf(part).some((term) => wanted.has(term)) }));
  const first = parts.findIndex(({ isMatch }) => isMatch);
  const start = Math.max(0, first - LEAD_IN);
  const words = parts.slice(start).map(({ part, isMatch }) => (isMatch ? <mark>{part}</mark> : part));
  return { words: start > 0 ? ['… ', ...words] : words, isMatched: first >= 0 };
}
