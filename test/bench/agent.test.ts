import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { chooseQuestions, missingFrom, QUESTIONS } from '../../bench/agent/questions';
import { printComparison, readResults, summarise } from '../../bench/agent/report';
import { scratchFolder } from '../support/folders';

function result(question, cost, missing = []) {
  const outcome = { answer: '', toolCalls: [], inputTokens: 90, outputTokens: 10, cost, missing };
  return { agent: 'codex', model: 'm', arm: 'added', question, repetition: 1, seconds: 1, outcome };
}

test('no question gives away a string that it requires', () => {
  expect(QUESTIONS.length).toBeGreaterThanOrEqual(26);
  for (const question of QUESTIONS) expect(missingFrom(question.prompt, question)).toEqual(question.required);
});

test('a longer name does not count for a shorter one', () => {
  const [question] = chooseQuestions(['gin/form-mapping']);
  expect(missingFrom('`mapURI()` and MapFormWithTag call mapFormByTag.', question)).toEqual(['mapForm']);
});

test('wrong answers are paid for, errors are counted apart, and an unknown price is no zero', () => {
  const failed = { ...result('c', 0), outcome: undefined, error: 'overloaded' };
  const summary = summarise([result('a', 1), result('b', 3, ['x']), failed]);
  expect(summary).toMatchObject({ answered: 2, correct: 1, errors: 1, costPerCorrect: 4 });
  expect(summarise([result('a', null)]).costPerCorrect).toBeUndefined();
});

test('two files are compared on the questions that both answered', () => {
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  printComparison([result('a', 2), result('b', 50)], [result('a', 1), result('c', 9)]);
  expect(log.mock.calls[0][0]).toContain('| codex, m, added | 1/1 → 1/1 | $2.0000 → $1.0000 | -50% |');
  log.mockRestore();
});

test('a file of results reads the same with a BOM and CRLF, and a later line replaces its trial', () => {
  const path = join(scratchFolder(), 'results.jsonl');
  writeFileSync(path, `\uFEFF${JSON.stringify(result('a', 1))}\r\n\r\n${JSON.stringify(result('a', 2))}`);
  expect(readResults(path)).toEqual([result('a', 2)]);
  writeFileSync(path, '\n{"cut');
  expect(() => readResults(path)).toThrow('Line 2');
});
