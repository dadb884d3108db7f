import type { TaggedLanguage } from './tagging';

export const elixir: TaggedLanguage = {
  name: 'elixir',
  lead: /^@(doc|spec|impl|deprecated|tag)\b/,
  doc: /^@doc\s+(?:~[sS])?"+([^"]*)/,
  hasClauses: true,
  hidden: /^def(macro|guard)?p\b/,
  query: `
    (call target: (identifier) @_word (arguments . (alias) @path @head)
      (#any-of? @_word "defmodule" "defimpl")) @module
    (call target: (identifier) @_word (arguments . (alias) @path @head) (#eq? @_word "defprotocol")) @interface
    (call target: (identifier) @_word
      (arguments . [
        (identifier) @name @head
        (call target: (identifier) @name) @head
        (binary_operator left: [(identifier) @name (call target: (identifier) @name)] @head operator: "when")
      ])
      (#any-of? @_word "def" "defp" "defmacro" "defmacrop" "defguard" "defguardp" "defdelegate" "defn")) @function
    (unary_operator operand: (call target: (identifier) @_word
      (arguments (binary_operator left: [(identifier) @name (call target: (identifier) @name)] @head)))
      (#any-of? @_word "type" "typep" "opaque")) @type
    (unary_operator operand: (call target: (identifier) @_word
      (arguments (binary_operator left: (call target: (identifier) @name)) @head))
      (#any-of? @_word "callback" "macrocallback")) @function
    (call target: (identifier) @_word (arguments . (string) @title) (#eq? @_word "describe")) @suite
    (call target: (identifier) @_word (arguments . (string) @title) (#eq? @_word "test")) @test
  `,
};
