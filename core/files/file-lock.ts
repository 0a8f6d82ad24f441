import { execFile } from 'node:child_process';
import { readFile, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';
import { aboutFile, errorCode, unlessMissing } from '../errors/user-error';
import { PRIVATE_FILE } from './private-modes';

/** A lock is written, and a dead one cleared, well within this time. */
const SETTLE_MS = 2000;
const RETRY_MS = 15;

export type Unlock = () => Promise<void>;

/**
 * Takes a lock file that holds our pid and start time. A dead owner's lock is taken at once, and a
 * live one is waited for up to `patienceMs`. Gives `null` if it is still held then.
 */
export async function takeLock(path: string, patienceMs: number): Promise<Unlock | null> {
  const owner = `${process.pid} ${await startTimeOf(process.pid)}\n`;
  const deadline = Date.now() + patienceMs;

  while (!(await create(path, owner))) {
    if (await clearIfDead(path)) continue;
    if (Date.now() >= deadline) return null;
    await delay(RETRY_MS);
  }
  if (process.platform === 'win32') await stamp(path);
  return () => rm(path, { force: true });
}

/** A lock must not look older than its owner, as it would after the clock was put back, or by a file server's clock. */
async function stamp(path: string): Promise<void> {
  const time = new Date(Math.max(Date.now(), performance.timeOrigin));
  // Where times cannot be set, the one that the file was written with will do.
  await utimes(path, time, time).catch(() => {});
}

async function create(path: string, content: string): Promise<boolean> {
  try {
    await writeFile(path, content, { flag: 'wx', mode: PRIVATE_FILE });
    return true;
  } catch (error) {
    if (errorCode(error) === 'EEXIST') return false;
    if ((await unlessMissing(stat(path)))?.size === 0) await rm(path, { force: true });
    throw aboutFile(error, dirname(path));
  }
}

async function clearIfDead(path: string): Promise<boolean> {
  if (await isHeld(path)) return false;

  // One process clears at a time, or the slower would delete the lock that the faster has just taken.
  const guard = `${path}.clearing`;
  if (!(await create(guard, ''))) {
    if (await isRecent(guard)) await delay(RETRY_MS);
    else await rm(guard, { force: true });
    return true;
  }
  try {
    const isStillDead = (await unlessMissing(stat(path))) && !(await isHeld(path));
    if (isStillDead) await rm(path, { force: true });
  } finally {
    await rm(guard, { force: true });
  }
  return true;
}

export async function isHeld(path: string): Promise<boolean> {
  const owner = /^(\d+) (.*)\n$/.exec((await unlessMissing(readFile(path, 'utf8'))) ?? '');
  if (!owner) return isRecent(path);

  const pid = Number(owner[1]);
  if ((await startTimeOf(pid)) !== owner[2]) return false;
  if (process.platform !== 'win32') return true;

  // Windows is slow to tell a start time, so it is asked only about a lock that has stood for a while.
  const writtenAt = (await unlessMissing(stat(path)))?.mtimeMs;
  if (writtenAt === undefined) return false;
  if (Date.now() - writtenAt < SETTLE_MS || !(await isReusedPid(pid, writtenAt))) return true;

  // In that time a new owner may have come.
  const latest = await unlessMissing(stat(path));
  return latest !== undefined && latest.mtimeMs !== writtenAt;
}

async function isRecent(path: string): Promise<boolean> {
  const info = await unlessMissing(stat(path));
  return info !== undefined && Math.abs(Date.now() - info.mtimeMs) < SETTLE_MS;
}

/** Tells a process from a later one with the same pid, except on Windows. `null` if it is not running. */
async function startTimeOf(pid: number): Promise<string | null> {
  try {
    if (process.platform === 'linux') {
      const status = await readFile(`/proc/${pid}/stat`, 'utf8');
      const [state, ...fields] = status.slice(status.lastIndexOf(')') + 2).split(' ');
      return state === 'Z' ? null : (fields[18] ?? null);
    }
    if (process.platform === 'win32') return process.kill(pid, 0) && 'running';

    const env = { LC_ALL: 'C', TZ: 'UTC' };
    const { stdout } = await promisify(execFile)('/bin/ps', ['-o', 'lstart=', '-p', String(pid)], { env });
    return stdout.trim();
  } catch {
    return null;
  }
}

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
function isReusedPid(pid: number, writtenAt: number): Promise<boolean> {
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
