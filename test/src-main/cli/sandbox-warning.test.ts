import { expect, test } from 'vitest';
import { setUpCli } from '../../support/cli';

// Only on Linux is the sandbox looked for on the PATH.
test.runIf(process.platform === 'linux')('with no sandbox, only auto mode warns, and on stderr', async () => {
  const { cairn } = await setUpCli({ replies: () => ({ text: 'Done.' }) });
  const runIn = (mode: string) => cairn(['run', '--mode', mode, 'go'], { env: { PATH: '/nowhere' } });

  expect(await runIn('auto')).toMatchObject({
    code: 0,
    stdout: 'Done.\n',
    stderr: expect.stringContaining('No sandbox, so Auto acts as Edits. The sandbox needs bwrap'),
  });
  expect((await runIn('edits')).stderr).not.toContain('sandbox');
});
