import { AWAITED, INDEXED } from '../../../../worker/core/facts';
import { builtin, type Draft, either, instance, member, superOf } from '../../drafts';
import type { Extraction } from '../../extraction';
import type { Rule, Rules } from '../../language';
import { firstChild, forTypes, literal, memberAccess, setField, variable } from '../../rules';
import type { SyntaxNode } from '../../syntax';
import { lastName, typeOf } from './types';

/** The class whose fields a call's keywords name: one that it makes, or a Django model that it queries. */
function classOfKeywords(callee: SyntaxNode | undefined, target: Draft, file: Extraction): Draft {
  if (callee?.text === 'cls') return target;
  if (/^_?[A-Z]/.test(lastName(callee))) return instance(target);
  const manager = callee?.field('object');
  const model = manager?.field('attribute')?.text === 'objects' ? manager.field('object') : undefined;
  return model?.type === 'identifier' ? instance(file.lookup(model.text)) : undefined;
}

const call: Rule = (node, file) => {
  const callee = node.field('function');
  const list = node.field('arguments');
  const args = list?.type === 'argument_list' ? list.children : node.fields('arguments');
  const name = callee?.type === 'identifier' ? callee : callee?.field('attribute');
  if (callee?.text === 'super') return superOf(file.enclosingType?.draft);
  if (lastName(callee) === 'cast' && args.length === 2)
    return [typeOf(args[0], file), file.visit(args[1])][0];
  const target = file.visit(callee);
  const result = file.call(name, target, args);
  const keywords = args.filter(({ type }) => type === 'keyword_argument');
  const type = keywords.length > 0 ? classOfKeywords(callee, target, file) : undefined;
  for (const keyword of keywords) setField(keyword.field('name'), type, file);
  return result;
};

/** Its clauses come after its body and bind the body's names. */
const comprehension: Rule = (node, file) => {
  const element = file.inside(undefined, () => {
    file.visitAll(node.children.slice(1));
    file.returns(node.first);
  });
  return node.type === 'dictionary_comprehension' ? builtin('dict') : builtin('list', element);
};

export const expressionRules: Rules = {
  identifier: variable,
  attribute: memberAccess('object', 'attribute'),
  call,
  keyword_argument: (node, file) => void file.visit(node.field('value')),
  subscript(node, file) {
    const [owner] = file.visitAll(node.children);
    if (node.last?.type === 'slice') return owner;
    // A capital marks a generic class, as in `Box[int]()`.
    return /^[A-Z][a-z]/.test(lastName(node.first))
      ? either([owner, member(instance(owner), INDEXED)])
      : member(owner, INDEXED);
  },
  await: (node, file) => member(file.visit(node.first), AWAITED),
  parenthesized_expression: firstChild,
  boolean_operator: (node, file) => either(file.visitAll(node.children)),
  conditional_expression: (node, file) => either(file.visitAll(node.children).filter((_, at) => at !== 1)),
  ...forTypes('list set', (node, file) => builtin('list', either(file.visitAll(node.children)))),
  ...forTypes('tuple expression_list', (node, file) =>
    builtin('tuple', ...file.visitAll(node.children).slice(0, 8)),
  ),
  ...forTypes(
    'list_comprehension set_comprehension dictionary_comprehension generator_expression',
    comprehension,
  ),
  dictionary: literal('dict'),
  ...forTypes('string concatenated_string', literal('str')),
  type: (node, file) => typeOf(node, file),
};
