import { pascalCase, singular } from '../../../../worker/core/casing';
import { type Draft, instance, member, resultOf } from '../../drafts';
import type { Extraction } from '../../extraction';
import type { Declared } from '../../findings';
import type { SyntaxNode } from '../../syntax';
import { nameIn, optionIn, symbolsIn } from './symbols';

// Calls in a class's body that define methods or name them. Each is also read as an ordinary call.

interface Declaration {
  call: SyntaxNode;
  args: SyntaxNode[];
  type: Declared;
  file: Extraction;
}

const CALLBACK =
  /^(?:(?:prepend_|append_|skip_)?(?:before|after|around)_[a-z_]+|validate|layout|rescue_from|validates\w*)$/;

function define(
  { call, type, file }: Declaration,
  name: SyntaxNode,
  value?: Draft,
  title = name.text,
): Declared {
  return file.define({ kind: 'method', name, title, range: call, parent: type, value });
}

/** A relation counts as one of its records, so that both its scopes and its items can be followed. */
function association(declaration: Declaration): void {
  const { call, args, file } = declaration;
  const [name] = symbolsIn(args.slice(0, 1));
  if (!name) return;
  const source = nameIn(optionIn(args, 'source'))?.text ?? name.text;
  const stated = optionIn(args, 'class_name')?.text.match(/[A-Z]\w*/g);
  const isMany = call.field('method')?.text.endsWith('many');
  const [head = '', ...rest] = stated ?? [pascalCase(isMany ? singular(source) : source)];
  const model = optionIn(args, 'polymorphic') ? undefined : rest.reduce(member, file.lookup(head));
  define(declaration, name, instance(model));
}

function delegation(declaration: Declaration): void {
  const { args, file } = declaration;
  const target = nameIn(optionIn(args, 'to'));
  if (!target) return;
  const prefix = optionIn(args, 'prefix');
  const start = prefix && prefix.type !== 'false' ? `${(nameIn(prefix) ?? target).text}_` : '';
  const owner = resultOf(member(file.thisOf(), target.text));
  for (const name of symbolsIn(args)) {
    const declared = define(declaration, name, undefined, start + name.text);
    file.inside(declared, () => file.returnsValue(file.call(name, member(owner, name.text))));
  }
}

/** `enum :status, [:draft]`, or in the older form `enum status: { draft: 0 }`. */
function enumeration(declaration: Declaration): void {
  const { args, file } = declaration;
  const [first, second] = args;
  const name = nameIn(first?.field('key') ?? first);
  const listed = first?.field('value') ?? second;
  if (!name) return;
  define(declaration, name);
  const isAffixed = ['prefix', 'suffix', '_prefix', '_suffix'].some((key) => optionIn(args, key));
  const entries = listed?.type === 'pair' ? args.slice(1) : (listed?.children ?? []);
  for (const state of isAffixed
    ? []
    : entries.flatMap((entry) => nameIn(entry.field('key') ?? entry) ?? [])) {
    define(declaration, state, file.thisOf()).isStatic = true;
    for (const mark of '?!') define(declaration, state, undefined, state.text + mark);
  }
}

function callbacks({ call, args, file }: Declaration): void {
  const macro = call.field('method')?.text ?? '';
  const namesMethods = !/^(?:validates|skip_)/.test(macro);
  const options = ['if', 'unless', ...(macro === 'rescue_from' ? ['with'] : [])].map((key) =>
    optionIn(args, key),
  );
  for (const name of symbolsIn([...(namesMethods ? args : []), ...options]))
    file.call(name, member(file.thisOf(), name.text));
  const actions = [
    optionIn(args, 'only'),
    optionIn(args, 'except'),
    ...(macro.startsWith('skip_') ? args : []),
  ];
  for (const name of symbolsIn(actions)) file.mention(name, member(file.thisOf(), name.text));
}

const each = (declaration: Declaration): void => {
  for (const name of symbolsIn(declaration.args)) define(declaration, name);
};

const first = (declaration: Declaration): void =>
  each({ ...declaration, args: declaration.args.slice(0, 1) });

const DECLARERS: [names: RegExp, declare: (declaration: Declaration) => void][] = [
  [/^(?:has_many|has_one|belongs_to|has_and_belongs_to_many)$/, association],
  [/^(?:attribute|has_(?:one|many)_attached|has_rich_text)$/, first],
  [/^(?:[cm]attr_(?:accessor|reader)|class_attribute)$/, each],
  [/^store_accessor$/, (declaration) => each({ ...declaration, args: declaration.args.slice(1) })],
  [/^delegate$/, delegation],
  [/^enum$/, enumeration],
  [
    /^alias_(?:method|attribute)$/,
    (declaration) => {
      const { args, file } = declaration;
      const [name, old] = symbolsIn(args);
      if (name && old)
        file.inside(define(declaration, name), () =>
          file.returnsValue(file.call(old, member(file.thisOf(), old.text))),
        );
    },
  ],
  [
    /^helper_method$/,
    ({ args, file }) => {
      for (const name of symbolsIn(args))
        file.export(name.text, file.mention(name, member(file.thisOf(), name.text)));
    },
  ],
  [CALLBACK, callbacks],
];

/** Reads what a call in a class's body declares. Returns whether that was all of the call. */
export function readDeclaration(call: SyntaxNode, args: SyntaxNode[], file: Extraction): boolean {
  const macro = call.field('method')?.text ?? '';
  const type = file.enclosingType;
  // The block of a concern's `included` is a class's body too.
  if (!type || file.owner !== type) return false;
  const declaration = { call, args, type, file };
  const [name] = macro === 'scope' || macro === 'define_method' ? symbolsIn(args.slice(0, 1)) : [];
  if (!name) {
    DECLARERS.find(([names]) => names.test(macro))?.[1](declaration);
    return false;
  }
  const declared = define(declaration, name, macro === 'scope' ? file.thisOf() : undefined);
  declared.isStatic = macro === 'scope';
  file.inside(declared, () => void file.visitAll([...args.slice(1), ...call.fields('block')]));
  return true;
}
