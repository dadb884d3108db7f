import { countTokens as o200k } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, test } from 'vitest';
import { offerOf, withBranch } from '../../../worker/tools/listing';

const namesOf = ({ tools }) => tools.map(({ name }) => name).sort();

test('with editing off, all tools and the instructions take at most 1,800 tokens', () => {
  const offer = withBranch(offerOf({ editing: false }));
  expect(namesOf(offer)).toEqual(
    'end_session get_project_context graph read review save_context search stats switch_project'.split(' '),
  );
  expect(o200k(JSON.stringify(offer.tools)) + o200k(offer.instructions)).toBeLessThanOrEqual(1800);
});

test('the first 250 characters of the instructions hold a whole call of each main tool', () => {
  const opening = offerOf({ editing: false }).instructions.slice(0, 250);
  expect(opening.match(/\w+(?=\([^()]*\))/g)).toEqual([
    'get_project_context',
    'search',
    'read',
    'graph',
    'review',
  ]);
});

test('edit and its instructions are offered only where editing is on', () => {
  expect(offerOf({ editing: false }).instructions).not.toContain('edit');
  expect(offerOf({ editing: true }).instructions).toContain('edit');
  expect(namesOf(offerOf({ editing: true }))).toContain('edit');
});
