import { chmodSync, existsSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { isHeld, takeLock } from '../../../core/files/file-lock';
import { makeScratch } from '../../support/scratch';

const POWERSHELL = 'System32/WindowsPowerShell/v1.0/powershell.exe';
const HOUR_MS = 3_600_000;

/** As on Windows, with a shell script in PowerShell's place, and a lock that names a pid which is in use. */
function setUp(script: string, writtenAt: Date) {
  const { project, remove } = makeScratch({
    [POWERSHELL]: `#!/bin/sh\necho "$4" >> "$SystemRoot/asked"\n${script}\n`,
  });
  chmodSync(join(project, POWERSHELL), 0o755);

  const platform = Object.getOwnPropertyDescriptor(process, 'platform');
  Object.defineProperty(process, 'platform', { value: 'win32' });
  vi.stubEnv('SystemRoot', project);
  onTestFinished(() => {
    Object.defineProperty(process, 'platform', platform);
    vi.unstubAllEnvs();
    remove();
  });

  const lock = join(project, 'lock');
  writeFileSync(lock, `${process.ppid} running\n`);
  utimesSync(lock, writtenAt, writtenAt);

  const log = join(project, 'asked');
  return { lock, asked: () => (existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n') : []) };
}

describe.skipIf(process.platform === 'win32')('a lock on Windows', () => {
  const STARTED = "printf '2020-06-01T12:00:00.1234567Z\\r\\n'";

  test('is taken if the process with its pid began after it was written', async () => {
    const { lock, asked } = setUp(STARTED, new Date('2020-06-01T11:00:00Z'));

    expect(await takeLock(lock, 0)).not.toBeNull();
    expect(readFileSync(lock, 'utf8')).toBe(`${process.pid} running\n`);
    expect(asked()).toEqual([expect.stringContaining(`Get-Process -Id ${process.ppid})`)]);
  });

  test.each([
    ['began before it', STARTED, '2020-06-01T12:30:00Z'],
    ['began within the rounding of its time', STARTED, '2020-06-01T11:59:59Z'],
    ['cannot be asked about', 'exit 1', '2020-06-01T10:00:00Z'],
    ['has no start time to show', 'echo', '2020-06-01T09:00:00Z'],
  ])('is left, after one question, to a process that %s', async (_, script, writtenAt) => {
    const { lock, asked } = setUp(script, new Date(writtenAt));

    expect([await takeLock(lock, 0), await isHeld(lock)]).toEqual([null, true]);
    expect(asked()).toHaveLength(1);
  });

  test('costs no question while it is new', async () => {
    const { lock, asked } = setUp(STARTED, new Date(Date.now() + HOUR_MS));

    expect(await isHeld(lock)).toBe(true);
    expect(asked()).toEqual([]);
  });

  test('is no older than its owner, even when the clock has been put back', async () => {
    const { lock } = setUp(STARTED, new Date());
    const startedAt = Math.round(Date.now() + HOUR_MS);
    const origin = vi.spyOn(performance, 'timeOrigin', 'get').mockReturnValue(startedAt);
    onTestFinished(() => origin.mockRestore());

    await takeLock(`${lock}.own`, 0);
    expect(Math.round(statSync(`${lock}.own`).mtimeMs)).toBe(startedAt);
  });
});
