import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { BoundedText } from '../../../core/workspace/bounded-text';
import { startEngine, testTool } from '../../support/engine';

const rows = (count: number, row = (index: number) => `line ${index}`) =>
  Array.from({ length: count }, (_, index) => row(index + 1)).join('\n');
const savedIn = (output: string) => /\[The whole output is in (.*)\]/.exec(output)[1];

test('output of over 2,000 lines keeps its head, its tail and its errors, and the model can read the whole', async () => {
  const whole = rows(5000, (index) => (index === 2500 ? 'ERROR: the middle broke' : `${index}`));
  const { call } = await startEngine({
    host: { features: [{ tools: [testTool('long', { run: () => ({ output: whole }) })] }] },
  });
  const { output } = await call('long');

  expect(output).toMatch(/^1\n2\n[^]*left out, among them:\]\nERROR: the middle broke\n[^]*\n4999\n5000\n/);
  expect(output.split('\n').length).toBeLessThan(2000);
  expect(readFileSync(savedIn(output), 'utf8')).toBe(whole);
  expect((await call('read_file', { file_path: savedIn(output), offset: 2501, limit: 1 })).output).toContain(
    '2501|2501',
  );
});

test("a command's error lines survive, and its output is saved once", async () => {
  const { call } = await startEngine({ mode: 'bypass', config: 'contextWindow: 16000' });
  const { output } = await call('bash', { command: 'seq 50000; echo "test 7 FAILED"; seq 50000; exit 1' });

  expect(Buffer.byteLength(output)).toBeLessThanOrEqual(7200);
  expect(output).toMatch(/test 7 FAILED[^]*50000\n\[The whole output is in .*\]\n\[Exit code 1\]$/);
  expect(readFileSync(savedIn(output), 'utf8').split('\n')).toHaveLength(100_002);
});

test.each([
  ['short lines', rows(3000)],
  ['Chinese', rows(3000, (index) => `第 ${index} 行，${'汉字'.repeat(20)}`)],
  ['one long line', '字'.repeat(20_000)],
])('in a small window a file of %s is paged, and never cut in the middle', async (_, text) => {
  const { call } = await startEngine({ files: { 'a.txt': text }, config: 'contextWindow: 8192' });
  const { output } = await call('read_file', { file_path: 'a.txt' });

  expect(Buffer.byteLength(output)).toBeLessThanOrEqual(3686);
  expect(output).toMatch(/^1\|[^]*Read on/);
  expect(output).not.toContain('left out');
});

test('bounded text stays within its limit, and what fits is left alone', () => {
  const piece = fc
    .tuple(fc.constantFrom('a', '字', '😀', '\n', 'error\n', 'some words\n'), fc.nat(3000))
    .map(([unit, count]) => unit.repeat(count));

  fc.assert(
    fc.property(fc.array(piece, { maxLength: 6 }), fc.integer({ min: 800, max: 50_000 }), (pieces, limit) => {
      const bounded = new BoundedText(limit);
      for (const each of pieces) bounded.add(each);
      const text = bounded.toString();

      expect(Buffer.byteLength(text)).toBeLessThanOrEqual(limit - 250);
      expect(text.split('\n').length).toBeLessThanOrEqual(2000);
      expect(text === pieces.join('')).toBe(!bounded.isCut);
    }),
    { seed: 6, numRuns: 400 },
  );
});

test.each([
  ['a passing fault in a tool that says it is safe', true, 'EBUSY', 'ok', 2],
  ['a passing fault in any other tool', false, 'EBUSY', 'error', 1],
  ['a lasting fault', true, 'ENOENT', 'error', 1],
])('%s', async (_, isRetryable, code, outcome, runs) => {
  const run = vi
    .fn<() => Promise<{ output: string }>>(() => Promise.resolve({ output: 'fine' }))
    .mockRejectedValueOnce(Object.assign(new Error('Oops'), { code }));
  const { call, events } = await startEngine({
    host: { features: [{ tools: [testTool('flaky', { run, isRetryable })] }] },
  });

  expect((await call('flaky')).outcome).toBe(outcome);
  expect(run).toHaveBeenCalledTimes(runs);
  expect(events('turn.notice')).toHaveLength(runs - 1);
});
