import { type DefinitionKind, LABELS, NONE, type ReferenceKind } from '../../worker/core/facts';
import { redact } from '../../worker/core/redact';
import type { AddressFindings } from './address-findings';
import { visitArguments } from './callables';
import { type Anatomy, describe } from './description';
import { builtin, type Draft, either, instance, isKind, parameterOf, selfType, typeVariable } from './drafts';
import { type Declared, type Extracted, Findings, type Typing } from './findings';
import type { Language, Rules } from './language';
import { Readings } from './rereading';
import { type Binding, Lookup, lookPast, Scope } from './scope';
import type { SourceText, SyntaxNode } from './syntax';
import type { TreeReader } from './tree-reader';

export interface DefinitionParts extends Anatomy, Typing {
  kind: DefinitionKind;
  /** The definition to hold it, if not the one being read. */
  parent?: Declared;
  /** Its name is not in scope. Members, tests and what has a `receiver` never are. */
  unbound?: boolean;
}

/** Nodes below this depth are left out, before the stack overflows. */
const DEEPEST_NODE = 400;
const TYPE_KINDS = new Set<DefinitionKind>(['class', 'interface', 'enum']);
const NEVER_BOUND = new Set<DefinitionKind>(['test', 'suite', 'heading', 'key']);

/** What a language's rules report to. It keeps track of lexical scope. */
export class Extraction {
  readonly #language: Language;
  readonly #reader: TreeReader;
  readonly #found = new Findings();
  readonly #top = new Scope();
  readonly #importIndexes = new Map<string, number>();
  readonly #byName = new Map<number, Declared>();
  readonly #adopted = new Map<SyntaxNode, Declared>();
  readonly #readings = new Readings(this.#found);
  #rules: Rules;
  #scope = this.#top;
  #owner: Declared | undefined;
  #returns: { values: Draft[]; expected: Draft } = { values: [], expected: undefined };
  #time = 0;
  #depth = 0;

  constructor(language: Language, reader: TreeReader, rules = language.rules) {
    this.#language = language;
    this.#rules = rules;
    this.#reader = reader;
    if (language.sharing === 'namespace') this.#top.namespace = '';
  }

  get language(): string {
    return this.#language.name;
  }

  /** Where frameworks record addresses and their uses. */
  get addresses(): AddressFindings {
    return this.#found.addresses;
  }

  /** The definition being read. */
  get owner(): Declared | undefined {
    return this.#owner;
  }

  /** Whether the code being read stands directly in a type's body. */
  get inType(): boolean {
    return this.#scope.body === 'type';
  }

  /** Whether it runs in a function or a lambda, where a variable is local. */
  get inFunction(): boolean {
    let scope: Scope | undefined = this.#scope;
    while (scope && !scope.body) scope = scope.outer;
    return scope?.body === 'function';
  }

  /** The nearest class, interface or enum around the code being read. */
  get enclosingType(): Declared | undefined {
    let type = this.#owner;
    while (type && !TYPE_KINDS.has(type.definition.kind))
      type = this.#found.definitions[type.definition.parent];
    return type;
  }

  /** The value of `this` in a type. */
  thisOf(type: Declared | undefined = this.enclosingType): Draft {
    return type && selfType(instance(type.draft));
  }

  /** Applies the node's rule, and returns its value. Visit each node once. */
  visit(node: SyntaxNode | undefined, expected?: Draft): Draft {
    if (!node || this.#depth > DEEPEST_NODE) return undefined;
    const adopter = this.#adopted.size > 0 ? this.#adopted.get(node) : undefined;
    if (adopter && this.#adopted.delete(node)) return this.#visitAs(adopter, node, expected);
    const rule = this.#rules[node.type];
    this.#depth++;
    const value = rule ? rule(node, this, expected) : this.visitChildren(node);
    this.#depth--;
    return value as Draft;
  }

  /** Adds what another build of the file has, with other branches of its `#if`s. */
  reread(root: SyntaxNode): void {
    this.#rules = this.#language.rules;
    this.#readings.again(() => this.visit(root));
  }

  /** Makes a node that is yet to be visited, such as a lambda, the body of a definition. */
  adopt(node: SyntaxNode, declared: Declared): void {
    this.#adopted.set(node, declared);
  }

  #visitAs(declared: Declared, node: SyntaxNode, expected: Draft): Draft {
    const owner = this.#owner;
    this.#owner = declared;
    const value = this.visit(node, expected);
    this.#owner = owner;
    return value;
  }

  /** The definition, among those read so far, whose name is this node. */
  definitionAt(name: SyntaxNode | undefined): Declared | undefined {
    return name && this.#byName.get(name.start);
  }

  visitAll(nodes: SyntaxNode[] | undefined): Draft[] {
    return nodes?.map((node) => this.visit(node)) ?? [];
  }

  visitChildren(node: SyntaxNode | undefined): void {
    if (node) for (const child of node.children) this.visit(child);
  }

  /** Parses a node's text on its own, with `suffix` after it. It is for what the grammar leaves as tokens. */
  reparse(node: SyntaxNode, suffix = ''): SyntaxNode {
    return this.#reader.parse(node.text + suffix, node.source, node.start).root;
  }

  /** Parses a region of a component or a template, which stands at `offset`. */
  parse(text: string, source: SourceText, offset: number): { root: SyntaxNode; hasError: boolean } {
    return this.#reader.parse(text, source, offset);
  }

  /** Reads code that belongs to a definition and has no scope of its own, as a component's script. */
  owning(declared: Declared, read: () => void): void {
    const owner = this.#owner;
    this.#owner = declared;
    read();
    this.#owner = owner;
  }

  /** Reads a block in a scope of its own. */
  scoped<Result>(read: () => Result): Result {
    const outer = this.#scope;
    this.#scope = new Scope(outer);
    const result = read();
    this.#scope = outer;
    return result;
  }

  /** Reads a branch of a language without block scope: what it declares outlives it. */
  branch(read: () => void): void {
    const inner = this.scoped(() => {
      read();
      return this.#scope;
    });
    for (const [name, bindings] of inner.names) {
      for (const binding of bindings) if (binding.kind === 'declaration') this.#scope.add(name, binding);
    }
  }

  /**
   * Reads a definition's signature and body, or with no definition a lambda's. A function that has no `value`
   * by the end gets what its `return`s gave, which is also the result.
   */
  inside(declared: Declared | undefined, read: () => void): Draft {
    const [owner, returns] = [this.#owner, this.#returns];
    const kind = declared?.definition.kind;
    this.#owner = declared ?? owner;
    this.#returns = { values: [], expected: undefined };
    this.scoped(() => {
      if (kind !== 'module') this.#scope.body = kind && TYPE_KINDS.has(kind) ? 'type' : 'function';
      if (this.inType && this.#language.implicitThis) this.#scope.opened = [this.thisOf(declared)];
      read();
      // A type's bases can't be among its members, which depend on them.
      for (const base of declared?.bases ?? []) lookPast(base, this.#scope);
    });
    const returned = this.#returns.expected ?? either(this.#returns.values);
    if (declared && (kind === 'function' || kind === 'method')) declared.value ??= returned;
    [this.#owner, this.#returns] = [owner, returns];
    return returned;
  }

  /** States the return type of the function being read. */
  returnType(type: Draft): void {
    this.#returns.expected = type;
  }

  /** Visits what the function being read returns. */
  returns(node: SyntaxNode | undefined): void {
    this.returnsValue(this.visit(node, this.#returns.expected));
  }

  returnsValue(value: Draft): void {
    this.#returns.values.push(value);
  }

  /** Puts the rest of the current scope in a namespace, whose dotted name continues the enclosing one. */
  enterNamespace(name: string): void {
    const outer = this.#scope.outer?.enclosingNamespace;
    this.#scope.namespace = [outer, name].filter(Boolean).join('.');
  }

  /** Lets the current scope use every member of a module, namespace or type unqualified. */
  open(scope: Draft): void {
    if (!scope) return;
    if (this.#scope === this.#top) this.#found.opens.push(scope);
    else this.#scope.opened = [...(this.#scope.opened ?? []), scope];
  }

  /** Opens a namespace for this file and those around it. */
  openForAll(scope: Draft): void {
    this.open(scope);
    this.#found.sharedOpens.push(scope);
  }

  /** Declares a local variable from here on. Binding a name again shadows or narrows it. */
  bind(name: string | undefined, value: Draft, kind: Binding['kind'] = 'variable'): void {
    if (name) this.#scope.add(name, { value, kind, time: ++this.#time });
  }

  /** Declares a name for the whole scope, such as an import or an alias. Its uses count as references. */
  declare(name: string | undefined, value: Draft): void {
    const earlier = name ? this.#scope.names.get(name)?.at(-1) : undefined;
    const isShared = this.#language.sharedNames && earlier?.kind === 'declaration';
    if (isShared) earlier.value = either([earlier.value, value]);
    else this.bind(name, value, 'declaration');
  }

  /** Declares a type parameter of the definition being read. */
  typeParameter(name: string, bound?: Draft): void {
    this.declare(name, typeVariable(name, bound));
    if (this.#owner) this.#owner.generics = [...(this.#owner.generics ?? []), name];
  }

  /**
   * Gives an untyped variable a new value. After the current block it may hold the old one or the new. If no
   * scope has the name, or with `isLocal` none within the function, the function gets a new variable.
   */
  assign(name: string, value: Draft, isLocal = false): void {
    let home = this.#scope;
    while (home.outer && !home.names.has(name) && !(isLocal && home.body)) home = home.outer;
    const old = home.at(name, this.#time);
    if (old?.kind === 'declaration' && home !== this.#scope) return;
    for (let scope = this.#scope; scope !== home && scope.outer; scope = scope.outer) {
      const before = scope === this.#scope ? undefined : (scope.at(name, this.#time) ?? old)?.value;
      scope.add(name, { value: either([value, before]), kind: 'variable', time: ++this.#time });
    }
    const merged = home === this.#scope ? value : either([value, old?.value]);
    home.add(name, { value: merged, kind: 'hoisted', time: ++this.#time });
  }

  /** What a name stands for here. With `skipsVariables` it is a type's or a method's name, which no local hides. */
  lookup(name: string, skipsVariables = false): Draft {
    return new Lookup(name, this.#scope, this.#time, skipsVariables, this.#language.localsFirst);
  }

  /** Whether a scope around the code being read has bound a name so far. */
  isBound(name: string): boolean {
    let scope: Scope | undefined = this.#scope;
    while (scope && !scope.names.has(name)) scope = scope.outer;
    return scope !== undefined;
  }

  define(parts: DefinitionParts): Declared {
    const { kind, parent = this.#owner, unbound, name, title, range, first, body, doc, ...typing } = parts;
    const known = this.#readings.earlier(name, range, title);
    const index = known?.index ?? this.#found.definitions.length;
    const definition = { kind, parent: parent?.index ?? NONE, ...describe(parts) };
    const declared: Declared = { ...typing, index, draft: ['definition', index], definition };
    if (!known) this.#found.definitions.push(declared);
    this.#byName.set(name.start, declared);
    if (unbound || parts.receiver || parts.parent || this.inType || NEVER_BOUND.has(kind)) return declared;
    if (this.#scope.namespace !== undefined) {
      declared.definition.namespace = this.#scope.namespace;
      return declared;
    }
    const earlier = this.#scope.names.get(definition.name)?.at(-1);
    if (earlier && Array.isArray(earlier.value) && isKind(earlier.value, 'definition')) {
      earlier.value = ['definition', ...earlier.value.slice(1), index];
    } else {
      this.declare(definition.name, declared.draft);
    }
    return declared;
  }

  /** A member that has been defined so far. */
  memberOf(type: Declared, name: string): Declared | undefined {
    const { definitions } = this.#found;
    for (let index = type.index + 1; index < definitions.length; index++) {
      const definition = definitions[index]?.definition;
      if (definition?.parent === type.index && definition.name === name) return definitions[index];
    }
    return undefined;
  }

  /** Records that a type has a supertype, away from the type's own declaration. */
  conform(type: Draft, base: Draft, at: SyntaxNode): void {
    if (type && base) this.#found.conformances.push({ line: at.line, type, base });
  }

  /** Records an import of one name, or with `*` of the module, and returns its value. It binds nothing. */
  import(from: string, name: string, at: SyntaxNode): Draft {
    const key = `${from}\0${name}`;
    const index =
      this.#importIndexes.get(key) ??
      this.#found.imports.push({ from: redact(from), name, line: at.line }) - 1;
    this.#importIndexes.set(key, index);
    return ['import', index];
  }

  export(name: string, value: Draft): void {
    this.#found.exports.set(name, value);
  }

  /** Passes on every name of a module. */
  reexport(module: Draft): void {
    if (module) this.#found.reexports.push(module);
  }

  /** Records a use of a name that is not a call, and returns `value`. */
  mention(name: SyntaxNode | undefined, value: Draft, kind: ReferenceKind = 'read'): Draft {
    if (name && value) this.#found.mentions.push({ name, value, owner: this.#owner?.index ?? NONE, kind });
    return value;
  }

  /** Visits the target of an assignment. */
  written(node: SyntaxNode | undefined): Draft {
    const value = this.visit(node);
    const last = this.#found.mentions.at(-1);
    if (last && last.name.end === node?.end) last.kind = 'write';
    return value;
  }

  /**
   * Records a call at the token `name`, in place of its mention, visits the arguments and returns the result.
   * A call with no name, such as `f()()`, only gives its result.
   */
  call(
    name: SyntaxNode | undefined,
    callee: Draft,
    args: SyntaxNode[] = [],
    kind: 'call' | 'new' = 'call',
    labels?: string[],
    typeArguments: Draft[] = [],
  ): Draft {
    const { mentions, calls } = this.#found;
    let at = mentions.length - 1;
    while (name && (mentions[at]?.name.start ?? -1) > name.start) at--;
    if (name && mentions[at]?.name === name) mentions.splice(at, 1);
    const site = name && name.end > name.start && { name, callee, owner: this.#owner?.index ?? NONE };
    if (site) calls.push(site);
    const marker =
      labels || typeArguments.length > 0
        ? [builtin([LABELS, ...(labels ?? [])].join(' '), ...typeArguments)]
        : [];
    const values = this.#language.overloads
      ? visitArguments([kind, callee], args, marker, this)
      : args.map((argument, position) => this.visit(argument, parameterOf(callee, position)));
    const result: Draft = callee && [kind, callee, ...values, ...marker];
    if (site && this.#language.overloads) site.callee = result;
    return result;
  }

  /** Records a call that the source does not spell out, beside the mention of `name`. */
  implicitCall(name: SyntaxNode, callee: Draft): void {
    if (callee) this.#found.calls.push({ name, callee, owner: this.#owner?.index ?? NONE });
  }

  /** The names that the current scope declares. */
  declarations(): [name: string, value: Draft][] {
    return [...this.#scope.names.keys()].map((name) => [name, this.#scope.at(name, this.#time)?.value]);
  }

  finish(): Extracted {
    if (this.#language.sharing === 'all') {
      for (const [name, value] of this.declarations())
        if (value && !name.startsWith('[')) this.export(name, value);
    }
    return this.#readings.inFileOrder(this.#found.toFacts(this.#language));
  }
}
