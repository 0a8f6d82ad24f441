export function vitestCounts({
  numPassedTests = 0,
  numFailedTests = 0,
  numPendingTests = 0,
  numTodoTests = 0,
}) {
  return { passed: numPassedTests, failed: numFailedTests, skipped: numPendingTests + numTodoTests };
}

export function playwrightCounts({ stats: { expected = 0, flaky = 0, unexpected = 0, skipped = 0 } = {} }) {
  return { passed: expected + flaky, failed: unexpected, skipped };
}

/** Vitest's failures scroll away under the window tests, so they are named again at the end. */
export function vitestFailures({ testResults = [] }) {
  return testResults
    .filter(({ status }) => status === 'failed')
    .flatMap(({ name, message, assertionResults }) => {
      const failed = assertionResults.filter(({ status }) => status === 'failed');
      const lines = failed.map(({ fullName, failureMessages }) => `${fullName}: ${failureMessages[0]}`);
      return (failed.length > 0 ? lines : [message]).map(
        (line) => `Failed in ${name}: ${line.split('\n')[0]}`,
      );
    });
}

/** A runner can fail with no failed test, as when a file does not load. That must not read as "0 failed". */
export function summaryOf(runs) {
  const sum = (count) => runs.reduce((total, run) => total + count(run), 0);
  const failed = sum((run) => run.failed || Number(run.exitCode !== 0));

  return `${sum((run) => run.passed)} passed, ${failed} failed, ${sum((run) => run.skipped)} skipped`;
}
