import { spawn } from 'node:child_process';
import { EventEmitter } from 'node:events';
import { PassThrough } from 'node:stream';
import crossSpawn from 'cross-spawn';
import { expect, test, vi } from 'vitest';
import { runChild } from '../../../core/workspace/child-process';
import { scriptFor } from '../../../core/tools/shell/script';
import { programFiles, windowsProgram } from '../../../core/workspace/find-program';
import { Reaper } from '../../../core/workspace/reaper';
import { findShell } from '../../../core/workspace/shell';

vi.mock('node:child_process');
vi.mock('cross-spawn');

const ENV = {
  ProgramFiles: 'C:\\Program Files',
  SystemRoot: 'C:\\Windows',
  Path: 'C:\\Windows\\System32;.;D:\\Git\\cmd',
};
const GIT_BASH = 'C:\\Program Files\\Git\\bin\\bash.exe';
const PWSH = 'C:\\Program Files\\PowerShell\\7\\pwsh.exe';
const PARTS = { line: "echo 'é’'", variables: { A: '1', B: null }, exchangeFolder: 'C:\\Cairn\\1' };

const shellAmong = (...files: string[]) => findShell(ENV, 'win32', (path) => files.includes(path));

test('Windows prefers Git Bash, then PowerShell 7, then 5.1', () => {
  expect(shellAmong(GIT_BASH, PWSH)).toMatchObject({ name: 'Git Bash', program: GIT_BASH });
  expect(shellAmong('D:\\Git\\cmd\\git.exe', 'D:\\Git\\bin\\bash.exe').program).toBe(
    'D:\\Git\\bin\\bash.exe',
  );
  expect(shellAmong(PWSH)).toMatchObject({ name: 'PowerShell 7', kind: 'powershell', program: PWSH });
  expect(shellAmong().name).toMatch(/5\.1.*no &&/);
});

test("neither WSL's bash nor a program in the project is taken for the shell", () => {
  expect(shellAmong('C:\\Windows\\System32\\bash.exe', 'pwsh.exe').program).toBe(
    'C:\\Windows\\System32\\WindowsPowerShell\\v1.0\\powershell.exe',
  );
});

test('a system with no bash gets sh, and does not call it bash', () => {
  expect(findShell({}, 'linux', () => false)).toMatchObject({ name: 'sh', kind: 'sh' });
});

test('PowerShell is made to use UTF-8, and gets the command and variables quoted', () => {
  const { text, args, env } = scriptFor(shellAmong(), PARTS);

  expect(text).toMatch(/^\uFEFF.*OutputEncoding.*UTF8/);
  expect(text).toContain("'echo ''é’’''");
  expect(text).toContain("$env:A = '1'\n$env:B = $null");
  expect([args.at(-1), env.PYTHONUTF8]).toEqual(['C:\\Cairn\\1\\start.ps1', '1']);
});

test('Git Bash is made to use UTF-8, and reports its folder as Windows names it', () => {
  const { text, path } = scriptFor(shellAmong(GIT_BASH), PARTS);

  expect(path).toBe('C:/Cairn/1/start.sh');
  expect(text).toMatch(/chcp\.com 65001[^]*pwd -W/);
});

test('on Windows no console shows, and Stop kills the whole tree', async () => {
  const child = Object.assign(new EventEmitter(), { pid: 4242, stdio: [] });
  vi.mocked(spawn).mockReturnValue(child as any);
  const stop = new AbortController();

  const exit = runChild(PWSH, [], { cwd: 'C:\\', env: {}, signal: stop.signal, onOutput() {} }, 'win32');
  stop.abort();
  child.emit('exit', 1, null);
  await exit;

  expect(vi.mocked(spawn).mock.calls).toMatchObject([
    [PWSH, [], { windowsHide: true }],
    ['C:\\Windows\\System32\\taskkill.exe', ['/pid', '4242', '/T', '/F'], { windowsHide: true }],
  ]);
});

test('on Windows a bare name is found on the PATH, and never in the project', () => {
  const env = { Path: '.;tools;"C:\\Program Files\\nodejs";D:\\Git\\cmd', SYSTEMROOT: 'E:\\Win' };
  const files = ['git.exe', 'tools\\uv.exe', 'D:\\Git\\cmd\\git.exe', 'C:\\Program Files\\nodejs\\npx.cmd'];
  const find = (name: string) => windowsProgram(name, env, (path) => files.includes(path));

  expect(find('git')).toBe('D:\\Git\\cmd\\git.exe');
  expect(find('git.exe')).toBe('D:\\Git\\cmd\\git.exe');
  expect(find('npx')).toBe('C:\\Program Files\\nodejs\\npx.cmd');
  expect(find('uv')).toBe('E:\\Win\\System32\\uv.exe');
  expect(find('.\\tools\\uv.exe')).toBe('.\\tools\\uv.exe');
});

test('on Windows a child is started by its full path', async () => {
  const child = Object.assign(new EventEmitter(), { stdio: [] });
  vi.mocked(spawn).mockReturnValue(child as any);

  const exit = runChild(
    'git',
    [],
    { cwd: 'D:\\shop', env: {}, signal: new AbortController().signal, onOutput() {} },
    'win32',
  );
  child.emit('exit', 0, null);
  await exit;

  expect(vi.mocked(spawn).mock.lastCall[0]).toBe('C:\\Windows\\System32\\git.exe');
});

test('on Windows npm is a batch file, which is started with its arguments quoted', async () => {
  expect(programFiles('npm', 'win32')).toEqual(['npm.exe', 'npm.cmd', 'npm.bat']);
  expect(programFiles('python3.12', 'win32')[0]).toBe('python3.12.exe');
  expect([programFiles('npm.CMD', 'win32'), programFiles('npm', 'linux')]).toEqual([['npm.CMD'], ['npm']]);

  const child = Object.assign(new EventEmitter(), { stdio: [] });
  vi.mocked(crossSpawn).mockReturnValue(child as any);
  const options = { cwd: 'C:\\', env: {}, signal: new AbortController().signal, onOutput() {} };
  const exit = runChild('C:\\node\\npm.cmd', ['a & b'], options, 'win32');
  child.emit('exit', 0, null);
  await exit;

  expect(vi.mocked(crossSpawn).mock.calls).toMatchObject([
    ['C:\\node\\npm.cmd', ['a & b'], { windowsHide: true }],
  ]);
});

const isSweep = ([program]: unknown[]) => String(program).includes('[Sweep]::Run');

function fakeProcess() {
  const child = Object.assign(new EventEmitter(), { ref() {}, unref() {} });
  const stdin = Object.assign(new PassThrough(), { end: () => child.emit('exit', 0, null) });
  return Object.assign(child, { stdin }) as any;
}

test.each([
  ['is stopped while an orphan holds its output', true, true, 1],
  ['is stopped and leaves nothing', true, false, 0],
  ['ends by itself and leaves a daemon', false, true, 0],
])('on Windows, a program that %s', async (_, isStopped, isHeld, sweepCount) => {
  const output = new PassThrough();
  const child: any = Object.assign(new EventEmitter(), { pid: 4242, stdio: [null, output] });
  vi.mocked(spawn)
    .mockReset()
    .mockReturnValueOnce(child)
    .mockImplementation(() => fakeProcess());
  const stop = new AbortController();

  const exit = runChild(PWSH, [], { cwd: 'C:\\', env: {}, signal: stop.signal, onOutput() {} }, 'win32');
  if (isStopped) stop.abort();
  if (!isHeld) output.destroy();
  child.emit('exit', 1, null);
  await exit;

  const calls: any[] = vi.mocked(spawn).mock.calls;
  const [variable] = Object.keys(calls[0][2].env);
  expect(calls.filter(isSweep).map(([, { env }]) => env.CAIRN_MARKER)).toEqual(
    Array(sweepCount).fill(`${variable}=`),
  );
});

test("on Windows without Git Bash, a command's daemons are swept by its marker, and the rest by a watcher", async () => {
  vi.mocked(spawn)
    .mockReset()
    .mockImplementation(() => fakeProcess());
  const reaper = new Reaper(undefined, 'win32');

  const [variable] = Object.keys(reaper.mark('session', 'command'));
  await reaper.reap('session', 'command');
  await reaper.close();

  const sweeps = vi.mocked(spawn).mock.calls.map((call: any) => isSweep(call) && call[1].env);
  expect(sweeps.map((env) => env.CAIRN_MARKER)).toEqual([`${variable}=`, `${variable}=session.command.`]);
  // cmd.exe would drop a longer variable.
  expect(sweeps[0].CAIRN_SWEEP.length).toBeLessThan(8191);
});

test('where a policy forbids cmd.exe, commands are still marked and stopped', async () => {
  vi.mocked(spawn).mockImplementation(() => {
    throw new Error('spawn UNKNOWN');
  });
  const reaper = new Reaper(undefined, 'win32');

  expect(Object.values(reaper.mark('session'))).toEqual(['session.']);
  await expect(reaper.reap('session')).resolves.toBeUndefined();
});
