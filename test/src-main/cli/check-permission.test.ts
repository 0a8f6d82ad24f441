import { expect, test } from 'vitest';
import { setUpCli } from '../../support/cli';

test('permissions check judges a command with no model, and runs nothing', async () => {
  const { quickly, has } = await setUpCli({
    isBare: true,
    config: 'permissions: {deny: [Bash(git push *)]}',
  });
  const check = async (...args: string[]) => {
    const { code, stdout } = await quickly(['permissions', 'check', ...args, '--json']);
    return { code, ...JSON.parse(stdout) };
  };

  expect(await check('ls -la')).toMatchObject({ code: 0, decision: 'allow', reason: 'It only reads.' });
  expect(await check('ls && touch a')).toMatchObject({
    code: 0,
    decision: 'ask',
    rules: ['Bash(touch *)'],
    parts: [{ decision: 'allow' }, { decision: 'ask' }],
  });
  expect(await check('touch a', '--mode', 'plan')).toMatchObject({ code: 0, decision: 'deny' });
  expect(await check('env git push', '--mode', 'bypass')).toMatchObject({
    decision: 'deny',
    reason: expect.stringContaining('git push'),
  });
  expect(has('a')).toBe(false);
});

test("permissions check heeds a folder's allow rules only once it is trusted", async () => {
  const { quickly } = await setUpCli({
    isBare: true,
    files: { '.cairn/config.yaml': 'permissions: {allow: [Bash(make)]}' },
  });

  expect(await quickly(['permissions', 'check', 'make'])).toMatchObject({
    stdout: expect.stringMatching(/^ask: /),
    stderr: expect.stringContaining('trust'),
  });
  expect((await quickly(['permissions', 'check', 'make', '--trust'])).stdout).toBe(
    'allow: The rule Bash(make) allows it.\n',
  );
});

test('permissions check refuses an empty command as bad usage', async () => {
  const { quickly } = await setUpCli({ isBare: true });
  expect(await quickly(['permissions', 'check', ' '])).toMatchObject({ code: 2, stdout: '' });
});
