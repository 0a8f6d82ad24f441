import { chmodSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { startEngine } from '../../support/engine';
import { git, makeRepository } from '../../support/git';
import { missingPrograms } from '../../support/programs';
import { writeFiles } from '../../support/scratch';

const CANARY = 'canary-7f3a9c21';
const DUMP = 'git cat-file --batch-all-objects --batch | grep -a -e canary -e plain';

/** A repository in auto, whose user says no to every question. */
async function start(files: Record<string, string> = {}, config = '') {
  const asked = [];
  const approve = async (request) => (asked.push(request), { decision: 'deny' as const });
  const { project, calls, events } = await startEngine({
    mode: 'auto',
    config: `fileHistory: false\n${config}`,
    files: { 'a.txt': 'plain\n', 'dump.sh': `#!/bin/sh\n${DUMP.replace('canary', 'can.ry')}`, ...files },
    host: { approve },
  });
  chmodSync(join(project, 'dump.sh'), 0o755);
  makeRepository(project);

  const bash = async (...lines: string[]) =>
    (await calls(...lines.map((command) => ({ name: 'bash', args: { command } }))))
      .map(({ output }) => output)
      .join('\n');
  const hook = (folder: string, line: string) => {
    writeFiles(folder, { '.git/hooks/pre-commit': `#!/bin/sh\n${line}` });
    chmodSync(join(folder, '.git/hooks/pre-commit'), 0o755);
  };
  return {
    project,
    bash,
    hook,
    run: (...lines: string[]) => lines.forEach((line) => git(project, ...line.split(' '))),
    questions: () => asked.map(({ detail }) => detail),
    sent: () => JSON.stringify(events()),
  };
}

describe.skipIf(missingPrograms('bwrap', 'socat'))('in auto', () => {
  test('git asks before it starts a program beside a committed secret', async () => {
    const { project, bash, hook, run, questions, sent } = await start({ '.env': CANARY });
    hook(project, './dump.sh');
    run('config alias.save commit');
    const lines = [
      'git commit --allow-empty -m Next',
      'git save --allow-empty -m Next',
      'git -c core.fsmonitor=./dump.sh status',
      'git -c filter.x.clean=./dump.sh add a.txt',
      'GIT_EDITOR=./dump.sh git tag -a v1',
      'git rebase --root -x ./dump.sh',
      'git bisect run ./dump.sh',
    ];
    await bash(...lines);
    expect(await bash('git add a.txt && git show HEAD:a.txt')).toBe('plain');
    expect(questions()).toEqual(lines);

    await bash('export GIT_EDITOR=./dump.sh');
    await bash('git tag -a v2');
    expect(questions().at(-1)).toBe('git tag -a v2');
    expect(sent()).not.toContain(CANARY);
  });

  test("a hook runs unasked where git holds no secret, and cannot read another repository's", async () => {
    const { project, bash, hook, run, questions, sent } = await start({ '.gitignore': '.env\nlib' });
    writeFiles(project, { '.env': CANARY, 'lib/.env': CANARY, 'a.txt': 'a draft\n' });
    makeRepository(join(project, 'lib'));
    hook(project, './dump.sh; cd lib; ../dump.sh; true');
    run('add a.txt');
    writeFiles(project, { 'a.txt': 'final\n' });

    expect(await bash('git add -A && git commit -m Next')).toMatch(/^plain$[^]*1 file changed/m);
    expect(questions()).toEqual([]);
    expect(sent()).not.toContain(CANARY);
  });

  const NOTES = `The plan is ${CANARY}\n`;
  test.each([
    ['unstaged and edited', 'private/a', NOTES, ['add -A', 'reset -q'], `${NOTES}More\n`],
    ['unstaged, packed and deleted', '.env', `API_KEY=${CANARY}`, ['add -A', 'repack -adk', 'reset -q'], ''],
    ['in a dropped stash', 'private/a', NOTES, ['stash -u', 'stash drop'], ''],
    ['staged with a login', '.npmrc', `_authToken=${CANARY}`, ['add -A'], 'fund=false'],
  ])('a secret that was %s is not printed, until git removes it', async (_, name, text, steps, later) => {
    const { project, bash, run, questions, sent } = await start(
      {},
      'permissions: { ask: ["Read(private)"] }',
    );
    expect(await bash('./dump.sh')).toMatch(/^plain$/m);

    writeFiles(project, { [name]: text });
    run(...steps);
    if (later) writeFiles(project, { [name]: later });
    else rmSync(join(project, name), { force: true });

    const lines = ['git cat-file --batch-all-objects --batch', 'git fsck --lost-found'];
    expect(await bash('./dump.sh', ...lines)).not.toMatch(/^plain$/m);
    expect(questions()).toEqual(lines);

    run('reset -q', 'gc -q --prune=now');
    expect(await bash('./dump.sh')).toMatch(/^plain$/m);
    expect(sent()).not.toContain(CANARY);
  });

  test('a login that was taken out of a file is not printed from an old commit', async () => {
    const { project, bash, run, questions, sent } = await start({ '.npmrc': `_authToken=${CANARY}\n` });
    writeFiles(project, { '.npmrc': 'fund=false\n' });
    run('commit -qam Clean');

    const lines = ['git log -p', 'git show', 'git show HEAD~:.npmrc', 'git blame HEAD~ -- .npmrc'];
    await bash('./dump.sh', ...lines);
    expect(await bash('cat .npmrc', 'git log -p a.txt')).toMatch(/^fund=false[^]*\+plain/);
    expect(questions()).toEqual(lines);
    expect(sent()).not.toContain(CANARY);
  });
});
