import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readdirSync, readlinkSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'vite';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Sandbox } from '../../../core/sandbox/sandbox';
import { missingPrograms } from '../../support/programs';
import { findProgram } from '../../../core/workspace/find-program';
import { makeBox } from './box';

const NOBODY = 65_534;

/** The command, and what holds its network, both work in scratch folders. A namespace's number is soon reused. */
function processesUsing(folder: string) {
  return readdirSync('/proc').filter((pid) => {
    try {
      return readlinkSync(`/proc/${pid}/cwd`).startsWith(folder);
    } catch {
      return false;
    }
  });
}

test('Windows is said to have no sandbox, and no launch passes for a confined one', async () => {
  const reason = { key: 'sandbox.unsupported', values: { platform: 'Windows' } };
  const sandbox = new Sandbox({}, { platform: 'win32' });
  expect(await sandbox.status()).toEqual({ isAvailable: false, reason });

  const { confinementFor, project } = makeBox();
  const confining = sandbox.confine(
    confinementFor({}),
    { program: 'cmd', args: [], cwd: project, env: {} },
    {},
  );
  await expect(confining).rejects.toMatchObject({ problem: { message: reason } });
  await sandbox.close();
});

describe.skipIf(missingPrograms('bwrap', 'socat'))("the sandbox's lifetime", () => {
  test('the status names a missing program, and refused namespaces', async () => {
    expect(await makeBox({}, { PATH: '' }).sandbox.status()).toMatchObject({
      reason: { values: { package: 'bubblewrap' } },
    });

    const { project } = makeBox();
    writeFileSync(join(project, 'bwrap'), '#!/bin/sh\necho No permissions to create new namespace >&2', {
      mode: 0o755,
    });
    for (const name of ['socat', 'nsenter'])
      symlinkSync(await findProgram(name, process.env), join(project, name));
    const { sandbox } = makeBox({}, { PATH: project });
    expect(await sandbox.status()).toMatchObject({ reason: { key: 'sandbox.noNamespaces' } });

    // Beside the system's own, that one could be the agent's.
    const beside = makeBox({}, { PATH: `${project}:${process.env.PATH}` });
    expect(await beside.sandbox.status()).toEqual({ isAvailable: true });
  });

  test('a command that ends leaves nothing running, and closing leaves no files', async () => {
    const temp = makeBox().project;
    const box = makeBox({}, { TMPDIR: temp });
    const { output } = await box.run('setsid sleep 20 & touch /tmp/note; echo started');
    expect(output).toBe('started\n');
    await expect.poll(() => processesUsing(box.project), { timeout: 5000 }).toEqual([]);
    await expect.poll(() => processesUsing(temp), { timeout: 5000 }).toEqual([]);
    expect(readdirSync(temp)).toHaveLength(1);

    await box.sandbox.close();
    expect(readdirSync(temp)).toEqual([]);
    await expect(box.run('true')).rejects.toMatchObject({ problem: { message: { key: 'sandbox.closed' } } });
  });

  test.each(['missing', 'long'.repeat(30)])('it works when TMPDIR is %s', async (name) => {
    const { project } = makeBox({ [`${'long'.repeat(30)}/file`]: '' });
    const { sandbox } = makeBox({}, { TMPDIR: join(project, name) });
    expect(await sandbox.status()).toEqual({ isAvailable: true });
  });

  test('it works for an ordinary user, and nothing outlives an engine that is killed', async () => {
    const box = makeBox();
    const ssr = join(import.meta.dirname, 'engine-process.ts');
    const output = { entryFileNames: 'engine.mjs', chunkFileNames: '[hash].mjs' };
    await build({
      configFile: false,
      logLevel: 'silent',
      ssr: { noExternal: true },
      build: { ssr, outDir: box.project, rollupOptions: { output } },
    });
    for (const folder of [box.root, box.project, box.user]) chmodSync(folder, 0o777);

    const engine = spawn(process.execPath, ['engine.mjs', 'setsid env -i sleep 20 & echo started; wait'], {
      cwd: box.project,
      env: { ...box.env, TMPDIR: box.root },
      ...(process.getuid() === 0 && { uid: NOBODY, gid: NOBODY }),
    });
    onTestFinished(() => void engine.kill('SIGKILL'));
    let printed = '';
    for (const stream of [engine.stdout, engine.stderr]) stream.on('data', (chunk) => (printed += chunk));

    await expect.poll(() => printed, { timeout: 15_000 }).toMatch(/"isAvailable":true[^]*started/);
    // The engine, the shell and its daemon; and the holder of the network with its two bridges.
    expect(processesUsing(box.project).length).toBeGreaterThanOrEqual(3);
    expect(processesUsing(join(box.root, 'cairn-box-')).length).toBeGreaterThanOrEqual(3);

    engine.kill('SIGKILL');
    await once(engine, 'exit');
    await expect.poll(() => processesUsing(box.root), { timeout: 5000 }).toEqual([]);
  });
});
