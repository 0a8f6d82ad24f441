import { expect, test } from 'vitest';
import { playwrightCounts, summaryOf, vitestCounts, vitestFailures } from '../../scripts/test-counts.js';

test('the summary adds up both runners', () => {
  const vitest = vitestCounts({ numPassedTests: 10, numFailedTests: 2, numPendingTests: 1 });
  const playwright = playwrightCounts({ stats: { expected: 5, unexpected: 1, skipped: 3 } });

  expect(
    summaryOf([
      { exitCode: 1, ...vitest },
      { exitCode: 1, ...playwright },
    ]),
  ).toBe('15 passed, 3 failed, 4 skipped');
});

test('a runner that fails without a report counts as a failure', () => {
  expect(
    summaryOf([
      { exitCode: 0, ...vitestCounts({ numPassedTests: 1 }) },
      { exitCode: 1, ...playwrightCounts({}) },
    ]),
  ).toBe('1 passed, 1 failed, 0 skipped');
});

test('a failed test and a file that does not load are both named', () => {
  const failed = { status: 'failed', fullName: 'it adds', failureMessages: ['1 is not 2\n  at a.ts'] };
  const testResults = [
    { name: 'a.ts', status: 'failed', assertionResults: [{ status: 'passed' }, failed] },
    { name: 'b.ts', status: 'failed', message: 'No such module', assertionResults: [] },
    { name: 'c.ts', status: 'passed', assertionResults: [] },
  ];
  expect(vitestFailures({ testResults })).toEqual([
    'Failed in a.ts: it adds: 1 is not 2',
    'Failed in b.ts: No such module',
  ]);
});
