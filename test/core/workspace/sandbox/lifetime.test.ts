import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readdirSync, readlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'vite';
import { describe, expect, test } from 'vitest';
import { Sandbox } from '../../../../core/workspace/sandbox/sandbox';
import { missingPrograms } from '../../../support/programs';
import { makeBox } from './box';

const NOBODY = 65_534;
const SCRIPT = 'readlink /proc/self/ns/net';

function processesIn(network: string) {
  return readdirSync('/proc').filter((pid) => {
    try {
      return readlinkSync(`/proc/${pid}/ns/net`) === network;
    } catch {
      return false;
    }
  });
}

test('Windows is said to have no sandbox', async () => {
  const reason = { key: 'sandbox.unsupported', values: { platform: 'Windows' } };
  expect(await new Sandbox({}, { platform: 'win32' }).status()).toEqual({ isAvailable: false, reason });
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
    const { sandbox } = makeBox({}, { PATH: `${project}:${process.env.PATH}` });
    expect(await sandbox.status()).toMatchObject({ reason: { key: 'sandbox.noNamespaces' } });
  });

  test('nothing is left running after closing', async () => {
    const box = makeBox();
    const network = (await box.run(`setsid sleep 20 & ${SCRIPT}`)).output.trim();
    expect(processesIn(network)).not.toEqual([]);

    await box.sandbox.close();
    await expect.poll(() => processesIn(network)).toEqual([]);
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

    const engine = spawn(process.execPath, ['engine.mjs', `setsid sleep 20 & ${SCRIPT}; wait`], {
      cwd: box.project,
      env: { ...box.env, TMPDIR: box.root },
      ...(process.getuid() === 0 && { uid: NOBODY, gid: NOBODY }),
    });
    let printed = '';
    for (const stream of [engine.stdout, engine.stderr]) stream.on('data', (chunk) => (printed += chunk));

    await expect.poll(() => printed, { timeout: 15_000 }).toMatch(/"isAvailable":true[^]*net:\[\d+\]/);
    const [network] = /net:\[\d+\]/.exec(printed);
    expect(processesIn(network)).not.toEqual([]);

    engine.kill('SIGKILL');
    await once(engine, 'exit');
    await expect.poll(() => processesIn(network), { timeout: 5000 }).toEqual([]);
  });
});
