import { expect, test, vi } from 'vitest';
import { Vocabulary } from '../../worker/core/vocabulary';

vi.mock('cloudflare:workers', () => ({}));

test("the vocabulary is built as the Worker loads, and not in a request's time", async () => {
  const lookUp = vi.spyOn(Vocabulary.prototype, 'rankOf');
  await import('../../worker/service/tool-call');
  expect(lookUp).toHaveBeenCalled();
});
