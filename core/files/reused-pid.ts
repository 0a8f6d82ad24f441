import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';

const TIMEOUT_MS = 5000;

/** Some file systems round a file's time down by this much. */
const ROUNDING_MS = 2000;

/** Whoever waits for a lock looks many times a second, and PowerShell is slow to start. */
const REMEMBERED_MS = 60_000;

const answers = new Map<string, Promise<boolean>>();

/**
 * On Windows, whether the process with this pid began after a lock was written, and so cannot be its owner.
 * Where Windows does not say, the answer is no, and the lock stays.
 */
export function isReusedPid(pid: number, writtenAt: number): Promise<boolean> {
  const key = `${pid} ${writtenAt}`;
  const known = answers.get(key);
  if (known) return known;

  const answer = startOf(pid).then(
    (startedAt) => startedAt > writtenAt + ROUNDING_MS,
    () => false,
  );
  answers.set(key, answer);
  setTimeout(() => answers.delete(key), REMEMBERED_MS).unref();
  return answer;
}

async function startOf(pid: number): Promise<number> {
  const { SystemRoot = 'C:/Windows' } = process.env;
  const program = join(SystemRoot, 'System32/WindowsPowerShell/v1.0/powershell.exe');
  const script = `(Get-Process -Id ${pid}).StartTime.ToUniversalTime().ToString('o')`;

  const options = { env: { SystemRoot }, timeout: TIMEOUT_MS, windowsHide: true };
  const asking = promisify(execFile)(program, ['-NoProfile', '-NonInteractive', '-Command', script], options);
  // Windows PowerShell may wait for an open stdin to end.
  asking.child.stdin?.end();
  return Date.parse((await asking).stdout.trim());
}
