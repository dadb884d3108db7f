import type { TaggedLanguage } from './tagging';

/** What a class may hold. The last name is a named constructor's own. */
const MEMBER = `[
  (function_signature name: (_) @name)
  (getter_signature name: (_) @name)
  (setter_signature name: (_) @name)
  (operator_signature (binary_operator) @name)
  (constructor_signature (identifier) @name . (formal_parameter_list))
  (constant_constructor_signature (identifier) @name . (formal_parameter_list))
  (factory_constructor_signature (identifier) @name . (formal_parameter_list))
  (redirecting_factory_constructor_signature (identifier) @name . (formal_parameter_list))
] @head`;

export const dart: TaggedLanguage = {
  name: 'dart',
  lead: /^@/,
  query: `
    (class_definition name: (_) @name) @class
    (mixin_declaration (identifier) @name @head) @class
    (extension_declaration name: (_) @name) @class
    (enum_declaration name: (_) @name) @enum
    (enum_constant name: (_) @name) @field
    (type_alias . (type_identifier) @name) @type
    (program
      [(function_signature name: (_) @name) (getter_signature name: (_) @name) (setter_signature name: (_) @name)]
      @function . (function_body) @rest)
    (program (_ [(static_final_declaration . (identifier) @name) (initialized_identifier . (identifier) @name)] @constant))
    ((method_signature ${MEMBER}) @function . (function_body) @rest)
    (declaration ${MEMBER}) @function
    (declaration (_ [(static_final_declaration . (identifier) @name) (initialized_identifier . (identifier) @name)])) @field
    (expression_statement
      (identifier) @_test . (selector (argument_part (arguments . (argument (string_literal) @title))))
      (#any-of? @_test "test" "testWidgets")) @test
  `,
};
