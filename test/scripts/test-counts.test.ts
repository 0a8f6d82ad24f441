import { expect, test } from 'vitest';
import { playwrightCounts, summaryOf, vitestCounts } from '../../scripts/test-counts.js';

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
