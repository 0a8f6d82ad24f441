import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { missingPrograms } from '../../support/programs';
import { writeFiles } from '../../support/scratch';
import { makeBox, serve } from './box';

/** A script that prints those of the commands that succeed. */
const succeeding = (...commands: string[]) =>
  commands.map((each) => `(${each}) &>/dev/null && echo '${each}'`).join('\n');

describe.skipIf(missingPrograms('bwrap', 'socat'))('files in the sandbox', () => {
  test('input, output and the exit code pass through, and there are no capabilities', async () => {
    const result = await makeBox().run('cat; grep CapEff /proc/self/status >&2; exit 7', {
      input: 'hello\n',
    });
    expect(result.code).toBe(7);
    expect(result.output).toContain('hello\n');
    expect(result.output).toMatch(/CapEff:\s0+\n/);
  });

  test("writes go to the workspace, the caches and the session's temp, and nowhere else", async () => {
    const box = makeBox();
    const allowed = await box.run('touch made ~/.npm/made && echo kept > /tmp/note');
    expect(allowed).toMatchObject({ code: 0, output: '' });
    expect(readdirSync(box.project)).toEqual(['made']);

    const blocked = succeeding(
      'touch ~/.bashrc',
      'touch ../beside',
      'touch ../home/x',
      'test -w /proc/sys/kernel/core_pattern',
    );
    expect((await box.run(`${blocked}\ncat /tmp/note`)).output).toBe('kept\n');
    expect((await box.run('cat /tmp/note', { sessionId: 'two' })).code).toBe(1);
  });

  test("secrets, sockets and Cairn's home are out of reach, except for the named folders", async () => {
    const box = makeBox({ '.env': 'x', 'deep/server.key': 'x' });
    writeFiles(box.root, {
      'user/.ssh/config': 'x',
      'user/.netrc': 'x',
      'home/keys': 'x',
      'home/out/log': 'shown',
    });
    const { server } = await serve(() => {});
    await new Promise((resolve) =>
      server.close(() => server.listen(join(box.user, 'agent'), () => resolve(0))),
    );

    const reads = ['.env', 'deep/server.key', '~/.ssh/config', '~/.netrc', '../home/keys'].map(
      (path) => `cat ${path}`,
    );
    const script = `${succeeding(...reads, 'test -S ~/agent', 'touch ../home/out/x')}\ncat ../home/out/log`;
    expect((await box.run(script, { folders: { readable: [join(box.home, 'out')] } })).output).toBe('shown');
  });

  test('a secret stays hidden behind a link or a move, and its neighbours still move freely', async () => {
    const box = makeBox({ 'apps/web/.env': 'x', 'apps/web/page': '', 'node_modules/a': '' });
    const blocked = succeeding(
      'ln -s apps/web/.env soft && cat soft',
      'ln apps/web/.env hard',
      'mv apps/web/.env plain',
      'mv apps/web node_modules',
      'mv apps node_modules',
    );
    const result = await box.run(`${blocked}\nnode -e "fs.renameSync('apps/web/page', 'page')"`);

    expect(result).toMatchObject({ code: 0, output: '' });
    expect(readdirSync(join(box.project, 'apps/web'))).toEqual(['.env']);
  });

  test('a link in the workspace gives no read or write outside it', async () => {
    const box = makeBox();
    writeFiles(box.user, { notes: 'mine' });

    expect((await box.run('ln -s ~/notes link; cat link; echo more >> link')).output).toMatch(
      /No such file[^]*Read-only/,
    );
    expect(readFileSync(join(box.user, 'notes'), 'utf8')).toBe('mine');
  });

  test('the hooks folder that the repository names is protected too', async () => {
    const box = makeBox({ '.husky/pre-commit': 'true' });
    box.startRepository();
    box.git('config', 'core.hooksPath', '.husky');

    expect((await box.run('echo >> .husky/pre-commit')).output).toContain('Read-only');
  });

  test("agent configuration and git's controls cannot be changed, and nothing is left behind", async () => {
    const box = makeBox({ '.claude/settings.json': '{}', '.mcp.json': '{}' });
    box.startRepository();
    writeFiles(box.project, { '.git/modules/lib/a/HEAD': '', '.git/modules/lib/a/config': '' });

    const paths = [
      '.claude/settings.json',
      '.mcp.json',
      '.cairn/x',
      '.git/config',
      '.git/hooks/x',
      '.git/modules/lib/a/config',
    ];
    const script = succeeding(
      ...paths.map((path) => `echo >> ${path}`),
      'mv .git moved',
      'mv .git/modules .git/moved',
      'rmdir .cairn',
    );
    expect((await box.run(script)).output).toBe('');
    expect(readdirSync(box.project).sort()).toEqual(['.claude', '.git', '.mcp.json']);
  });

  test('a protected file that appears is set aside, and a new repository is disarmed', async () => {
    const box = makeBox();
    await box.run(
      'git init -q; git config core.fsmonitor x; touch .mcp.json .git/commondir .git/hooks/pre-commit',
    );

    for (const path of ['.mcp.json', '.git/commondir', '.git/hooks/pre-commit']) {
      expect(existsSync(join(box.project, path))).toBe(false);
    }
    expect(readFileSync(join(box.project, '.git/config'), 'utf8')).not.toContain('fsmonitor');
    expect(box.git('status', '--short')).toMatch(/^\?\? \.mcp\.json\.set-aside-\w+\n$/);
  });

  test('committing everything works beside secrets, and leaves them out', async () => {
    const box = makeBox({ '.npmrc': 'fund=false' });
    box.startRepository();
    writeFiles(box.project, { '.env': 'x' });

    const result = await box.run(
      'touch new && git add -A && git commit -qm Second && git clean -fd && git status --short',
    );
    expect(result).toMatchObject({ code: 0, output: '' });
    expect(box.git('ls-files')).toBe('.npmrc\nnew\n');
  });

  test("a linked worktree in Cairn's home can commit, and a folder that only claims to be one cannot", async () => {
    const box = makeBox({ file: '' });
    const [workspace, pretender] = [join(box.home, 'tree'), join(box.root, 'pretender')];
    box.startRepository();
    box.git('worktree', 'add', '-q', workspace);

    const blocked = succeeding(
      'echo >> .git',
      'git config a.b c',
      'echo >> $(git rev-parse --git-dir)/commondir',
    );
    const result = await box.run(`${blocked}\ntouch new && git add -A && git commit -qm Second`, {
      workspace,
    });
    expect(result).toMatchObject({ code: 0, output: '' });
    expect(box.git('log', '-1', '--format=%s', 'tree')).toBe('Second\n');

    writeFiles(pretender, { '.git': readFileSync(join(workspace, '.git')) });
    expect((await box.run(`touch ${box.project}/.git/refs/x`, { workspace: pretender })).code).toBe(1);
  });
});
