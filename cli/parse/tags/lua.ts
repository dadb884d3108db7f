import type { TaggedLanguage } from './tagging';

export const lua: TaggedLanguage = {
  name: 'lua',
  hidden: /^local\b/,
  query: `
    (function_declaration name: (_) @path parameters: (_) @head) @function
    (assignment_statement
      (variable_list . name: [(identifier) (dot_index_expression)] @path)
      (expression_list . value: (function_definition parameters: (_) @head))
      (#match? @path "^[A-Za-z0-9_.]+$")) @function
    (field name: (identifier) @name value: (function_definition parameters: (_) @head)) @function
    (chunk (variable_declaration (assignment_statement
      (variable_list . name: (identifier) @name) (expression_list . value: (_) @_value))
      (#not-match? @_value "^(require|function)")) @constant)
    (chunk (assignment_statement
      (variable_list . name: [(identifier) (dot_index_expression)] @path) (expression_list . value: (_) @_value)
      (#match? @path "^[A-Za-z0-9_.]+$") (#not-match? @_value "^(require|function)")) @constant)
    (function_call name: (identifier) @_word arguments: (arguments . (string) @title) (#eq? @_word "describe")) @suite
    (function_call name: (identifier) @_word arguments: (arguments . (string) @title) (#eq? @_word "it")) @test
  `,
};
