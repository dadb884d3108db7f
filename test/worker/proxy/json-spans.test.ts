import fc from 'fast-check';
import { expect, test } from 'vitest';
import { itemsOf } from '../../../worker/proxy/request/json-spans';

test('the spans of any array hold exactly its items, however it is spaced', () => {
  fc.assert(
    fc.property(fc.array(fc.jsonValue()), fc.nat(2), (values, indent) => {
      const json = JSON.stringify(values, null, indent);
      const items = itemsOf(json, { start: 0, end: json.length }).map(({ start, end }) =>
        JSON.parse(json.slice(start, end)),
      );
      expect(items).toEqual(JSON.parse(json));
    }),
    { seed: 1 },
  );
});
