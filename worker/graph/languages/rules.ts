import type { Reader } from '../reader';
import type { Callable, Outside, SymbolId } from '../resolve/values';

/** What a specifier names: a file, a folder whose files share a namespace, or a namespace by its dotted name. */
export type Located = string | { folder: string } | { namespace: string };

/**
 * What the language's own types do with the repo's, so that a chain can be followed through them. A key is
 * one or more types, such as `List<T> Set<T>`, or `*` for every type, or the empty string for free functions.
 * Under it, a key is one or more members, and the value is a type such as `Option<T>` or `(T, (T) => U) => U`.
 * One capital letter is a type parameter, `Self` is the receiver, and `?` is unknown. `(this T) => U` has a T as
 * `this`. A type argument that a call writes out is `U`. A key `...` names a type
 * whose members it also has.
 */
export type Library = Record<string, Record<string, string>>;

/** An export that a framework hands to a file which does not import it. */
export interface Supplier {
  path: string;
  name: string;
}

/** What the resolver must be told about a language. */
export interface LanguageRules {
  /** Languages of one family see each other's namespaces. */
  family: string;
  /** What `specifier` names when `importer` imports it. Undefined is outside the repo. */
  locate(specifier: string, importer: string, reader: Reader): Located | undefined;
  /** A module that is reached as a member of another without being exported by it. */
  submodule?(module: string, name: string, reader: Reader): string | undefined;
  /** An import always spells the name of its module, as no setting can give that another. */
  spellsModules?: boolean;
  /** The specifier of a submodule, for a package that is only a folder. */
  joinSpecifier?(specifier: string, name: string): string;
  /** A module that a bare name stands for with no import, such as another crate. */
  ambient?(name: string, user: string, reader: Reader): string | undefined;
  /** The files whose exports supply a file's `provided` names, nearest first. */
  providers?(user: string): string[];
  /** Where else a `provided` name may come from, best first. */
  suppliers?(name: string, user: string, reader: Reader): Supplier[];
  /** The same for any name that a file does not bind. */
  autoImports?(name: string, user: string, reader: Reader): Supplier[];
  /** Set where a file sees its namespace's other files with no import. It may narrow which, by path. */
  sees?(user: string, definer: string): boolean;
  /** Those of a name's definitions that `user` can reach, best first, where `hidden` does not say it all. */
  visible?(found: SymbolId[], user: string, reader: Reader): SymbolId[];
  /** One file can open a namespace for others. */
  sharesOpens?: boolean;
  /** A namespace also sees those that enclose it. */
  nestedNamespaces?: boolean;
  /** Members can be declared outside their type. */
  attachedMembers?: boolean;
  /** Arguments choose among functions of one name. */
  overloads?: boolean;
  /** Any argument may be given by its parameter's name. Such languages have extensions, too. */
  namedArguments?: boolean;
  /** An extension can be called as a function, with its receiver first. */
  staticExtensions?: boolean;
  /** A type parameter fits its argument better than a supertype does. */
  exactGenerics?: boolean;
  /** Outside types that can't be a type argument. */
  neverGeneric?: string[];
  /** As in C++: a type parameter takes any type, constructors convert, and arguments bring their namespaces. */
  templates?: boolean;
  /** As in Kotlin: a lambda may leave out its parameter, and a call that no member fits is tried further out. */
  implicitReceivers?: boolean;
  /** The function type that an outside type stands for, where the library can't list it. */
  functionType?(type: Outside): Callable | undefined;
  /** A method hides every inherited one of its name, whatever their parameters. */
  hidesInherited?: boolean;
  /** An outside function gives a value of the repo's only through type arguments, or by a cast. */
  castsResults?: boolean;
  /** A type implements an interface by having its methods. */
  structural?: boolean;
  /** The method whose result is searched for a member that a type lacks, such as `deref`. */
  delegate?: string;
  /** The method that runs when an object is called, and the one that runs when a class is. */
  callMethod?: string;
  initializer?: string;
  library?: Library;
  /** Outside types that stand for their first type argument, such as `Box` or `Optional`. */
  transparent?: string[];
  /** For types that nothing can extend, such as `int`: the other types that take them, best first. */
  conversions?: Record<string, string[]>;
}
