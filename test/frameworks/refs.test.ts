import { expect, test } from 'vitest';
import { indexed } from '../support/indexed';

test("a ref's value is no use of the constant that it started with", async () => {
  const { graph } = await indexed(`
    --- mode.ts
    enum Mode { View, Cook }
    const mode = ref(Mode.View)
    export function isCooking() { return mode.value === Mode.Cook }
  `);
  const onLine3 = graph.referencesIn('mode.ts').filter(({ line }) => line === 3);
  expect(onLine3.map(({ target }) => graph.symbol(target).name).sort()).toEqual(['Cook', 'Mode', 'mode']);
});
