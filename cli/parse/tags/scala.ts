import type { TaggedLanguage } from './tagging';

export const scala: TaggedLanguage = {
  name: 'scala',
  hidden: /^private\s/,
  query: `
    (class_definition name: (_) @name) @class
    (object_definition name: (_) @name) @class
    (trait_definition name: (_) @name) @interface
    (package_object name: (_) @name) @module
    (enum_definition name: (_) @name) @enum
    (simple_enum_case name: (_) @name) @field
    (full_enum_case name: (_) @name) @class
    (type_definition name: (_) @name) @type
    (class_parameter name: (_) @name) @field
    (function_definition name: (_) @name) @function
    (function_declaration name: (_) @name) @function
    (given_definition name: (_) @name) @constant
    (val_definition pattern: (identifier) @name) @constant
    (var_definition pattern: (identifier) @name) @constant
    (val_declaration name: (_) @name) @constant
    (var_declaration name: (_) @name) @constant
    (call_expression
      function: (call_expression function: (identifier) @_test arguments: (arguments . (string) @title))
      (#any-of? @_test "test" "it")) @test
  `,
};
