import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { bash } from '../../../core/tools/bash';
import type { Confine } from '../../../core/sandbox/sandbox';
import { startEngine, until } from '../../support/engine';
import { freePort } from '../../support/free-port';
import { missingPrograms } from '../../support/programs';
import { makeBox, serve } from './box';

/** The `bash` tool of a real engine, called as the pipeline calls it, in a real sandbox and outside it. */
async function startShell() {
  const box = makeBox();
  const started = await startEngine({ files: { 'api/a': '' } });
  const { engine, session, project, home } = started;
  await engine.shells.load(session, project);

  const confinement = {
    ...box.confinementFor({ workspace: project, allowed: ['site.test', '127.0.0.1'] }),
    home,
  };
  const runner =
    (confine?: Confine) =>
    async (command: string, rest = {}) => {
      const context: any = {
        session,
        ids: { turn: 1, step: 1, call: 'c' },
        workspace: project,
        env: box.env,
        settings: { config: { permissions: { variables: [] } }, extensions: { agentFiles: [] } },
        hideKeys: (text: string) => text,
        signal: new AbortController().signal,
        confine,
      };
      return (await bash(engine.shells).run({ command, ...rest }, context)).output;
    };
  const inside = runner((...launch) => box.sandbox.confine(confinement, ...launch));
  return { ...started, box, inside, outside: runner() };
}

describe.skipIf(missingPrograms('bwrap', 'socat'))('the shell in the sandbox', () => {
  test("the folder and variables carry over, and the owner's mark comes through", async () => {
    const { inside, project, session } = await startShell();
    await inside('cd api; export A=1');

    expect(await inside('echo $PWD $A')).toBe(`${project}/api 1`);
    expect(await inside('env | grep ^CAIRN_OWNER_')).toContain(`=${session.id}.`);
  });

  test("a carried TMPDIR or proxy does not displace the sandbox's own, and still holds outside", async () => {
    const { inside, outside, root } = await startShell();
    const { port } = await serve((_, response) => response.end('hi'));
    const dead = `http://127.0.0.1:${await freePort()}`;
    await outside(`export TMPDIR=${root} http_proxy=${dead} NPM_CONFIG_PROXY=${dead}`);
    await inside('export no_proxy=site.test; unset ALL_PROXY all_proxy');

    const script = `dirname $(mktemp); curl -sS http://site.test:${port}; echo $NPM_CONFIG_PROXY`;
    expect(await inside(script)).toBe('/tmp\nhi');
    expect(await outside('echo $TMPDIR $http_proxy')).toBe(`${root} ${dead}`);
  });

  test('each kind of refusal says how to run outside, where the command then works', async () => {
    const { inside, outside, box } = await startShell();
    const { port } = await serve((_, response) => response.end('hi'));

    expect(await inside('touch ~/made')).toMatch(
      /Read-only[^]*may have blocked this\. outside_sandbox: true/,
    );
    expect(await inside(`curl -sf http://other.test:${port}`)).toMatch(
      /refused other\.test\. outside_sandbox/,
    );
    expect(await inside(`curl -s http://127.0.0.1:${port}`)).toContain('outside_sandbox: true');
    expect(existsSync(join(box.user, 'made'))).toBe(false);

    expect(await outside(`touch ~/made && curl -s http://127.0.0.1:${port}`)).toBe('hi');
  });

  test('a sandbox that cannot be set up runs nothing, and says how to run outside', async () => {
    const { inside, box, project } = await startShell();
    await box.sandbox.close();

    expect(await inside('touch made')).toMatch(/could not be started[^]*outside_sandbox: true/);
    expect(existsSync(join(project, 'made'))).toBe(false);
  });

  test('the model is told when a folder under /tmp does not carry over, either way', async () => {
    const { inside, outside, project, root } = await startShell();
    expect(await inside('cd $(mktemp -d)')).toBe(`[The shell is back in ${project}]`);

    // Cairn's home is hidden as /tmp is, wherever the scratch folders lie.
    mkdirSync(join(root, 'home/hidden'));
    await outside('cd ../home/hidden');
    await expect(inside('pwd')).rejects.toThrow(`The shell is back in ${project}.`);
    expect(await inside('pwd')).toBe(project);
  });

  test("a task's server answers a later command, and ends with the task", async () => {
    const { inside, engine, session } = await startShell();
    const port = await freePort();
    const server = `http.createServer((_, r) => r.end('page')).listen(${port}, '127.0.0.1', () => console.log('up'))`;
    await inside(`node -e "${server}"`, { run_in_background: true });
    const [task] = engine.shells.tasks(session.id);
    await until(() => task.output.tail.includes('up'));

    expect(await inside(`curl -s http://localhost:${port}`)).toBe('page');
    await task.stop();
    expect(await inside(`curl -s http://localhost:${port}`)).toContain('[Exit code 7]');
  });
});
