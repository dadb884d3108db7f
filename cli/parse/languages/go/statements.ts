import { ELEMENT } from '../../../../worker/core/facts';
import { member } from '../../drafts';
import type { Rule, Rules } from '../../language';
import { block, forTypes } from '../../rules';
import { valuesOf } from './declarations';

const typeSwitch: Rule = (node, file) =>
  file.scoped(() => {
    file.visit(node.field('initializer'));
    const subject = file.visit(node.field('value'));
    for (const clause of node.children.filter(({ type }) => type.endsWith('_case'))) {
      file.scoped(() => {
        const types = file.visitAll(clause.fields('type').filter(({ type }) => type !== ','));
        file.bind(node.field('alias')?.text, types.length === 1 ? types[0] : subject);
        file.visitAll(clause.children.filter(({ fieldName }) => !fieldName));
      });
    }
  });

export const statementRules: Rules = {
  ...forTypes(
    'block if_statement for_statement expression_switch_statement expression_case default_case communication_case',
    block,
  ),
  type_switch_statement: typeSwitch,
  short_var_declaration(node, file) {
    const names = node.field('left')?.children ?? [];
    const values = valuesOf(names.length, node.field('right'), file);
    for (const [at, { text }] of names.entries()) file.bind(text, values[at]);
  },
  receive_statement: (node, file) =>
    file.bind(node.field('left')?.first?.text, file.visit(node.field('right'))),
  range_clause(node, file) {
    const items = file.visit(node.field('right'));
    const [key, value] = node.field('left')?.children ?? [];
    file.bind(key?.text, member(items, '[key]'));
    file.bind(value?.text, member(items, ELEMENT));
  },
  assignment_statement(node, file) {
    for (const target of node.field('left')?.children ?? []) file.written(target);
    file.visit(node.field('right'));
  },
  ...forTypes('inc_statement dec_statement', (node, file) => file.written(node.first)),
};
