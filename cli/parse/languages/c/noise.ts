import { blanked, codeOf } from '../../conditionals';

// Macros that the grammars can't read, and nothing here needs. In each pattern the first group is one.

const ARGUMENTS = String.raw`\((?:[^()\n]|\([^()\n]*\))*\)`;
const CAPITALS = String.raw`(?:_*[A-Z][A-Z\d_]{2,}|__[a-z_]+)\b`;
const SPECIFIERS =
  'static|extern|inline|const|volatile|unsigned|signed|struct|enum|union|class|typedef|virtual|explicit|constexpr|friend|return|else|new|delete|throw|case|using';

const NOISE = [
  // Before a type's name, as in `class Shop_API Cart {`.
  String.raw`(?<!\(\s?(?:const )?)\b(?:class|struct) +((?:[A-Za-z_]\w*(?:${ARGUMENTS})? +){1,3}?)(?!final\b)[A-Za-z_]\w*(?: +final)?\s*(?::(?!:)|\{)`,
  String.raw`^[ \t]*(?:(?:static|extern|inline) +)?([A-Z\d_]*(?:API|EXPORT|EXTERN|INLINE|NODISCARD|CONSTEXPR\d*|NORETURN|UNUSED))(?=\s+\w)`,
  // On the line above a declaration.
  String.raw`^([A-Z][A-Z\d]*_[A-Z\d_]+)[ \t]*\r?\n(?=(?:static|inline|template|constexpr|void|class|struct|namespace)\b)`,
  // Between a function's type and its name, as in `int WINAPI main(`.
  String.raw`^(?:(?:${SPECIFIERS}) +)*(?!(?:${SPECIFIERS}|${CAPITALS})\b)\w+[ *]+(${CAPITALS}) +\w+ ?\(`,
  // On a line of its own, as in `SHOP_BEGIN_NAMESPACE`.
  String.raw`^((?=\w*(?:BEGIN|END|PUSH|POP)|Q_OBJECT)[A-Z_][A-Z\d_]+)[ \t]*\r?$(?<=(?:[;{}]|\n)\s*\n\w+\s*)`,
  // A thread-safety annotation, as in `int count GUARDED_BY(mutex);`.
  String.raw`\s([A-Z_]+_(?:BY|REQUIRED|EXCLUDED)\([^()\n]*\))`,
].map((pattern) => new RegExp(pattern, 'dgm'));

/** After a function's parameters, as in `void log(const char*, ...) PRINTF_LIKE(1, 2);`. */
const TRAILING = new RegExp(
  String.raw`\b(?!(?:if|while|for|switch|return|sizeof|else|case|define|defined)\b|${CAPITALS})\w+ ?\((?:[^(){};]|\([^(){};]*\)){0,600}\)(?: const)?((?:\s+${CAPITALS}(?:${ARGUMENTS})?){1,4})(?=\s*(?:[{;:=]|override\b))`,
  'dg',
);

/** A loop that is a macro looks the same, as in `each(item, list) FREE(item);`, but it is not at the margin. */
function isDeclaration(code: string, at: number): boolean {
  const before = code.slice(code.lastIndexOf('\n', at) + 1, at);
  return (
    !/^\s*#|[=(]|\b(return|else)\b/.test(before) &&
    (/\S/.test(before) || before === '' || /[A-Z]/.test(code[at] ?? ''))
  );
}

export function prepare(source: string): string {
  const code = codeOf(source);
  const trailing = [...code.matchAll(TRAILING)].filter(({ index }) => isDeclaration(code, index));
  const spans = [...NOISE.flatMap((pattern) => [...code.matchAll(pattern)]), ...trailing]
    .map(({ indices }): [number, number] => indices?.[1] ?? [0, 0])
    .sort(([left], [right]) => left - right);
  let text = '';
  for (const [start, end] of spans)
    if (start >= text.length) text += source.slice(text.length, start) + blanked(source.slice(start, end));
  return text + source.slice(text.length);
}
