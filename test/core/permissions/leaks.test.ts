import { execFileSync } from 'node:child_process';
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  utimesSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { insideAny } from '../../../core/files/real-path';
import { isSystemPath } from '../../../core/sandbox/system-paths';
import { findToolchains } from '../../../core/sandbox/toolchains';
import { exportOf } from '../../../core/view-models/export-session';
import { runTurn, startEngine, type Options } from '../../support/engine';
import { freePort } from '../../support/free-port';
import { makeRepository } from '../../support/git';
import { missingPrograms } from '../../support/programs';
import { makeScratch, writeFiles } from '../../support/scratch';
import { serve } from '../sandbox/box';

const CANARY = 'canary-7f3a9c21';
const NO_SANDBOX = missingPrograms('bwrap', 'socat');

/** An engine whose user is asked and says no, unless `answer` says otherwise. */
async function start({
  env = {},
  answer = 'deny',
  ...options
}: Options & { env?: object; answer?: string } = {}) {
  const asked = [];
  const approve = async (request) => (asked.push(request), { decision: answer }) as any;
  const started = await startEngine({ mode: 'auto', ...options, host: { approve, env: { ...env }, fetch } });
  const bash = async (command: string, more = {}) =>
    (await started.call('bash', { command, ...more })).output;

  /** Runs a line from a script, of which the gate sees nothing. */
  const script = (line: string) => {
    writeFiles(started.project, { 'run.sh': line });
    return bash('bash run.sh');
  };
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=Tester', '-c', 'user.email=tester@example.test', ...args], {
      cwd: started.project,
      env: started.env,
      encoding: 'utf8',
    }).trim();
  const commit = () =>
    [
      ['init', '-q'],
      ['add', '-A'],
      ['commit', '-qm', 'Save'],
    ].forEach((args) => git(...args));
  const sent = () => readFileSync(started.session.log.path, 'utf8');
  return { ...started, asked, bash, script, git, commit, sent };
}

const IN_HOME = [
  '.mozilla/firefox/p/logins.json',
  '.config/gcloud/application_default_credentials.json',
  '.bash_history',
  '.some-new-app/session',
  'Documents/taxes.txt',
];

describe.skipIf(NO_SANDBOX)('in auto, the rest of the home', () => {
  test('asks for a file tool or a command, and is not there for a script', async () => {
    const { userHome, root, call, bash, script, asked, sent } = await start();
    writeFiles(userHome, Object.fromEntries(IN_HOME.map((name) => [name, CANARY])));

    for (const name of IN_HOME) {
      await call('read_file', { file_path: join(userHome, name) });
      await bash(`cat ~/${name}`);
    }
    await call('grep', { pattern: 'canary', path: root });
    expect(asked).toHaveLength(IN_HOME.length * 2 + 1);

    expect(await script(`cat ${IN_HOME.map((name) => `~/${name}`).join(' ')}`)).toContain('No such file');
    expect(sent()).not.toContain(CANARY);
  });

  test('opens for the one file that the user allows, and the command stays in the sandbox', async () => {
    const { userHome, project, bash, asked } = await start({
      answer: 'allow',
      files: { 'run.sh': 'cat "$1" ~/other.txt' },
    });
    writeFiles(userHome, { 'data.csv': 'a,b\n', 'other.txt': CANARY });

    expect(await bash('bash run.sh ~/data.csv')).toMatch(/^a,b\n.*other.txt: No such file/);
    expect(asked.map(({ reason }) => reason.key)).toEqual(['reason.readOutside']);
    expect(readdirSync(project)).toEqual(['run.sh']);
  });

  test("an approved search of it still leaves out programs' files", async () => {
    const { userHome, call } = await start({ answer: 'allow' });
    writeFiles(userHome, { '.bash_history': CANARY, 'notes.txt': 'canary song' });

    const { output } = await call('grep', { pattern: 'canary', path: userHome });
    expect(output).toBe(`${userHome}/notes.txt:1:canary song`);
  });

  test("leaves toolchains and git's linked settings open, and gives the project caches of its own", async () => {
    const { userHome, bash, script, asked } = await start({ env: { npm_config_cache: '' } });
    writeFiles(userHome, {
      '.nvm/versions/node/bin/tool': 'echo ran',
      'dotfiles/gitconfig': '[user]\nname = Tester\n[core]\nexcludesfile = ~/.ignored',
      '.ignored': 'scratch',
      '.local/share/bar/bar': '#!/bin/sh\necho linked',
      '.local/bin/other': '',
      '.npmrc': `//registry.npmjs.org/:_authToken=${CANARY}`,
      '.npm/_npx/tool.js': 'mine',
    });
    symlinkSync('dotfiles/gitconfig', join(userHome, '.gitconfig'));
    chmodSync(join(userHome, '.local/share/bar/bar'), 0o755);
    symlinkSync('../share/bar/bar', join(userHome, '.local/bin/bar'));
    expect(await script('~/.local/bin/bar')).toBe('linked');

    expect(await bash('sh ~/.nvm/versions/node/bin/tool; git config user.name 2>&1 | cat')).toMatch(
      /^ran\nTester/,
    );
    expect(await script('cat ~/.ignored ~/.npmrc')).toMatch(/^scratch.*No such file/);
    await script('mkdir -p ~/.npm/_npx && echo planted > ~/.npm/_npx/tool.js');

    expect(await script('cat ~/.npm/_npx/tool.js')).toBe('planted');
    expect(readFileSync(join(userHome, '.npm/_npx/tool.js'), 'utf8')).toBe('mine');
    expect(asked.map(({ reason }) => reason.key)).toEqual([]);
  });

  test('leaves the rest of a repository open to a session in a part of it', async () => {
    const { project, engine, server, commit, asked } = await start({
      files: { 'shared.txt': 'shared\n', 'app/run.sh': 'cat ../shared.txt ../.env; git log --format=%s' },
    });
    commit();
    writeFiles(project, { '.env': CANARY });
    const session = await engine.sessions.create({ workspace: join(project, 'app'), mode: 'auto' });

    server.play({ calls: [{ name: 'bash', args: { command: 'bash run.sh' } }] }, { text: 'Done.' });
    await runTurn(engine, session, 'Go');
    expect(readFileSync(session.log.path, 'utf8')).toMatch(/shared\\n[^"]*Permission denied\\nSave/);

    server.play({ calls: [{ name: 'bash', args: { command: 'git stash' } }] }, { text: 'Done.' });
    await runTurn(engine, session, 'Stash');
    expect(asked.map(({ reason }) => reason.values.path)).toEqual([join(project, '.git')]);
  });
});

describe('with the home as the folder', () => {
  const SETTINGS = [
    '.bashrc',
    '.gitconfig',
    '.config/autostart/run.desktop',
    'Library/LaunchAgents/run.plist',
    'bin/ls',
  ];

  async function startInHome(mode: string) {
    const started = await start();
    const { engine, server, userHome } = started;
    writeFiles(userHome, { '.bashrc': 'mine', '.mozilla/logins.json': CANARY, 'notes.txt': 'canary song' });
    const session = await engine.sessions.create({ workspace: userHome, mode: mode as any });

    const call = async (name: string, args: object) => {
      server.play({ calls: [{ name, args }] }, { text: 'Done.' });
      await runTurn(engine, session, 'Go');
    };
    return { ...started, call, sent: () => readFileSync(session.log.path, 'utf8') };
  }

  test("edits asks before it changes or reads programs' files, and not for documents", async () => {
    const { userHome, call, asked, sent } = await startInHome('edits');
    for (const name of SETTINGS) await call('bash', { command: `echo planted >> ${name}` });
    await call('write_file', { file_path: '.profile', content: 'planted' });
    await call('read_file', { file_path: '.mozilla/logins.json' });
    expect(asked).toHaveLength(SETTINGS.length + 2);

    await call('write_file', { file_path: 'letter.txt', content: 'Dear' });
    await call('grep', { pattern: 'canary' });
    expect(asked).toHaveLength(SETTINGS.length + 2);
    expect(readdirSync(userHome).sort()).toEqual(['.bashrc', '.mozilla', 'letter.txt', 'notes.txt']);
    expect(sent()).toContain('canary song');
    expect(sent()).not.toContain(CANARY);
  });

  test.skipIf(NO_SANDBOX)('a sandboxed script can neither read, change nor add them', async () => {
    const { userHome, call, sent } = await startInHome('auto');
    writeFiles(userHome, {
      'run.sh': 'cat .mozilla/logins.json; echo planted | tee -a .bashrc .profile made.txt',
    });
    await call('bash', { command: 'bash run.sh' });

    expect(readFileSync(join(userHome, '.bashrc'), 'utf8')).toBe('mine');
    expect(['.profile', 'made.txt'].map((name) => existsSync(join(userHome, name)))).toEqual([false, true]);
    expect(sent()).not.toContain(CANARY);
  });
});

describe('git', () => {
  const PRINTING = [
    'git diff',
    'git diff HEAD~1 -- .',
    'git diff --stat -p',
    'git diff --check',
    'git -C src diff',
    'git grep canary',
    'git grep -c -e canary HEAD',
    'git log -p',
    'git log --oneline --graph -p -1',
    'git log -Scanary --oneline',
    'git show',
    'git status -vv',
    'git diff-tree -p HEAD',
    'git range-diff HEAD~1..HEAD HEAD~1..HEAD',
    'cd src && git log -u',
    'git -C .git show',
  ];

  async function startRepository(name: string, options: Options) {
    const started = await start({ ...options, files: { 'src/a.txt': 'one\n', [name]: `OLD=${CANARY}\n` } });
    started.commit();
    writeFiles(started.project, { 'src/a.txt': 'two\n', [name]: `NEWER=${CANARY}\n` });
    started.commit();
    writeFiles(started.project, { 'src/a.txt': 'three\n', [name]: `NEWEST=${CANARY} \n` });
    return started;
  }

  test.each([
    ['a tracked .env', '.env', { mode: 'normal' }],
    [
      'a file under a deny rule',
      'private/plan.txt',
      { mode: 'plan', config: 'permissions: { deny: ["Read(private/**)"] }' },
    ],
  ])('does not print %s unasked, and prints other files freely', async (_, name, options) => {
    const { calls, git, sent } = await startRepository(name, options as Options);
    const run = (lines: string[]) => calls(...lines.map((command) => ({ name: 'bash', args: { command } })));
    const [blob, tree] = [
      git('rev-parse', `HEAD:${name}`),
      git('rev-parse', `HEAD:${name}/..`.replace(/[^/:]+\/\.\.$/, '')),
    ];

    const refused = await run([
      ...PRINTING,
      `git show ${blob}`,
      `git cat-file -p ${blob}`,
      `git grep canary ${tree}`,
    ]);
    expect(new Set(refused.map(({ outcome }) => outcome))).toEqual(new Set(['denied']));
    expect(sent()).not.toContain(CANARY);

    const free = [
      'git diff src',
      `git diff -- ':!${name}'`,
      'git log -p -- src',
      'git grep three -- src',
      'git show HEAD:src/a.txt',
      'git diff --stat',
      'git log',
      'git show --stat',
    ];
    expect((await run(free)).map(({ outcome }) => outcome)).toEqual(free.map(() => 'ok'));
  });

  test('does not print a secret that has since been removed', async () => {
    const { bash, git, commit, asked } = await start({
      mode: 'normal',
      files: { '.env': CANARY, 'a.txt': '' },
    });
    commit();
    git('rm', '-q', '.env');
    commit();

    expect(await bash('git log -p')).toContain('Denied');
    expect(asked[0].reason).toEqual({ key: 'reason.gitPrints', values: { path: '.env' } });
  });

  test.skipIf(NO_SANDBOX)('keeps a tracked secret from scripts, and still commits beside it', async () => {
    const { project, bash, script, git, commit, asked, sent } = await start({
      files: { '.env': CANARY, '.npmrc': 'fund=false\n' },
    });
    commit();

    expect(await script('cat .npmrc .env; git show HEAD:.env')).toContain('fund=false');
    expect(await bash('git add a.txt && bash run.sh')).toContain('Run git in a command of its own');
    writeFiles(project, { 'a.txt': 'new' });
    await bash('git add -A && git -c user.name=T -c user.email=t@example.test commit -qm Second');

    expect(git('log', '-1', '--name-only', '--format=%s')).toBe('Second\n\na.txt\nrun.sh');
    expect(asked).toEqual([]);

    git('config', 'alias.patches', 'log -p');
    for (const line of ['git patches', 'git format-patch --stdout --root', 'git --git-dir=.git show'])
      await bash(line);
    expect(asked).toHaveLength(3);
    expect(sent()).not.toContain(CANARY);
  });
});

describe.skipIf(NO_SANDBOX)('a secret that only an old commit holds', () => {
  const DUMP = 'git log -p --all --reflog; git cat-file --batch-all-objects --batch | grep -a canary';

  test.each<[string, string[][]]>([
    [
      'a branch',
      [
        ['commit', '-qm', 'Add'],
        ['rm', '-q', '.env'],
        ['commit', '-qm', 'Remove'],
        ['gc', '-q'],
      ],
    ],
    [
      'a stash',
      [
        ['reset', '-q'],
        ['stash', '-qu'],
      ],
    ],
    [
      'a reflog',
      [
        ['commit', '-qm', 'Add'],
        ['reset', '-q', '--hard', 'HEAD~'],
      ],
    ],
  ])('is kept from a script as soon as %s has it', async (_, steps) => {
    const { project, script, git, commit, sent } = await start({ files: { 'a.txt': 'plain\n' } });
    commit();
    expect(await script(DUMP)).toContain('+plain');

    writeFiles(project, { '.env': CANARY });
    for (const args of [['add', '.env'], ...steps]) git(...args);
    expect(await script(DUMP)).toMatch(/Git holds \S+\.env, .*Run git in a command of its own/);
    expect(sent()).not.toContain(CANARY);
  });

  test('leaves builds their version and status, and git its commits, until the history is rewritten', async () => {
    const { project, bash, script, git, commit, asked } = await start({
      files: { '.env': CANARY, 'a.txt': 'plain\n', '.gitignore': 'run.sh' },
    });
    commit();
    git('rm', '-q', '.env');
    commit();
    git('tag', '-am', 'One', 'v1');
    writeFiles(project, { 'a.txt': 'changed\n' });

    const version = 'git describe --dirty; git status --short; git log -1 --format=%H';
    expect(await script(version)).toBe(`v1-dirty\n M a.txt\n${git('rev-parse', 'HEAD')}`);
    expect(await bash('bash run.sh > /dev/null && git status --short')).toBe(' M a.txt');
    expect(await bash('bash run.sh && git commit -am More')).toMatch(/Git holds \.env.*command of its own/);

    await bash('git -c user.name=T -c user.email=t@example.test commit -qam More');
    git('tag', '-am', 'Two', 'v2');
    expect(await script('git describe')).toBe('v2');
    git('tag', '-am', 'Three', 'v3', 'HEAD~2');
    expect(await script('git describe HEAD~2')).toBe('v3');

    git('update-ref', 'HEAD', git('commit-tree', '-m', 'Anew', 'HEAD^{tree}'));
    git('tag', '-d', 'v1', 'v2', 'v3');
    git('reflog', 'expire', '--expire=now', '--all');
    git('gc', '-q', '--prune=now');
    expect(await script('git show HEAD:a.txt')).toBe('changed');
    expect(asked).toEqual([]);
  });
});

describe('installed packages', () => {
  const PACKAGES = {
    'package.json': '{}',
    'node_modules/tls/package.json': '{}',
    'node_modules/tls/test/server.key': 'fixture',
    'node_modules/app/package.json': '{}',
    'node_modules/app/.env': CANARY,
    'node_modules/copied/package.json': '{ "private": true }',
    'node_modules/copied/.env': CANARY,
  };
  const writeLater = (path: string) => utimesSync(path, new Date(), new Date(Date.now() + 60_000));

  test.skipIf(NO_SANDBOX)(
    "show what came with them, hide what is the user's, and can be removed",
    async () => {
      const { project, script, sent } = await start({ files: PACKAGES });
      writeLater(join(project, 'node_modules/app/.env'));

      expect(await script('cat node_modules/tls/test/server.key node_modules/*/.env')).toMatch(
        /^fixture.*denied/,
      );
      await script('cd node_modules; sed -i s/a/b/ app/package.json; mv app other; rm -rf tls');
      await script('cat node_modules/*/.env');
      expect(readdirSync(join(project, 'node_modules'))).toEqual(['app', 'copied']);
      expect(sent()).not.toContain(CANARY);
    },
  );

  test("a recursive search outside the sandbox asks only for what is the user's", async () => {
    const { project, bash, asked } = await start({ mode: 'normal', files: PACKAGES });
    rmSync(join(project, 'node_modules/copied'), { recursive: true });
    expect(await bash('grep -rh fixture .')).toBe('fixture');

    writeLater(join(project, 'node_modules/app/.env'));
    await bash('grep -r canary .');
    expect(asked.map(({ reason }) => reason.values.path)).toEqual(['node_modules/app/.env']);
  });
});

test.each([
  ['/usr/lib/python3/os.py', true],
  ['/usr/local/bin/node', true],
  ['/opt/homebrew/bin/node', true],
  ['/opt', false],
  ['/opt/shop/settings.py', false],
  ['/opt/homebrew/var/postgres/base', false],
  ['/usr/local/shop/settings.py', false],
  ['/usr/src/app/settings.py', false],
])("%s is the system's: %s", (path, expected) => {
  expect(isSystemPath(path)).toBe(expected);
});

test('a program under /opt that the PATH names is open with its folder, and its neighbours are not', async () => {
  const env = { HOME: '/home/nobody', PATH: '/opt/conda/bin:/opt/venv/bin:/opt/bin:/opt/shop/.venv/bin' };
  const isOpen = insideAny((await findToolchains(env, 'linux')).map(({ real }) => real));
  const paths = ['conda/ssl/cert.pem', 'venv/lib/a.py', 'bin/tool', 'shop/settings.py'];
  expect(paths.map((path) => isOpen(`/opt/${path}`))).toEqual([true, true, true, false]);
});

test.skipIf(NO_SANDBOX)('a secret that is saved deep in a large toolchain is hidden at once', async () => {
  const { userHome, script, sent } = await start();
  const files = Array.from({ length: 250 }, (_, index) => [`.nvm/lib/${index}/.npmrc`, 'fund=false']);
  writeFiles(userHome, Object.fromEntries(files));
  // Only a folder that has not changed for a while is remembered.
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 5000, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  expect(await script('cat ~/.nvm/lib/7/.npmrc')).toBe('fund=false');

  writeFiles(userHome, { '.nvm/lib/7/.npmrc': `_authToken=${CANARY}`, '.nvm/lib/8/.env': CANARY });
  expect(await script('cat ~/.nvm/lib/7/.npmrc ~/.nvm/lib/8/.env')).toMatch(/denied\n.*denied/);
  expect(sent()).not.toContain(CANARY);
});

test.skipIf(NO_SANDBOX)("mise's settings are open until they hold a login", async () => {
  const { userHome, script, call, sent } = await start();
  writeFiles(userHome, { '.config/mise/config.toml': '[tools]\nnode = "22"' });
  expect(await script('cat ~/.config/mise/config.toml')).toContain('node = "22"');

  writeFiles(userHome, { '.config/mise/config.toml': `[env]\nAPI_TOKEN = "${CANARY}"` });
  expect(await script('cat ~/.config/mise/config.toml')).toContain('Permission denied');
  await call('read_file', { file_path: join(userHome, '.config/mise/config.toml') });
  expect(sent()).not.toContain(CANARY);
});

describe.skipIf(NO_SANDBOX)('git in auto', () => {
  test('asks before it prints or discards what is in a stash or a submodule', async () => {
    const { project, root, git, commit, bash, asked, sent } = await start({ files: { 'a.txt': '' } });
    writeFiles(root, { 'lib/.env': CANARY, 'lib/b.txt': '' });
    makeRepository(join(root, 'lib'));
    commit();
    git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', '../lib');
    commit();
    writeFiles(project, { '.env': CANARY });
    git('stash', '-qu');

    const lines = [
      'git stash show -p -u',
      'git log -p --submodule=diff',
      'git submodule foreach git log -p',
      'git submodule foreach git reset --hard',
    ];
    for (const line of lines) await bash(line);
    expect(asked.map(({ detail }) => detail)).toEqual(lines);
    expect(
      await bash('git stash apply -q && grep -rn canary . --exclude-dir=.git --exclude-dir=lib'),
    ).toMatch(/command of its own\.$/);
    expect(sent()).not.toContain(CANARY);
  });

  test('asks before it would stop halfway at a guarded file, or copy one from under its rule', async () => {
    const files = { '.env': 'A=1', 'private/plan.txt': CANARY, 'a.txt': '' };
    const { project, git, commit, bash, asked } = await start({
      files,
      config: 'permissions: { deny: ["Read(private/**)"] }',
    });
    commit();
    git('branch', 'old');
    writeFiles(project, { '.env': 'A=2' });
    commit();
    expect(await bash('git checkout -qb new && git switch -q -')).toBe('');
    expect(await bash('git branch -d new')).toMatch(/Deleted branch[^]*needs no action/);

    writeFiles(project, { '.env': 'A=3' });
    const lines = [
      'git checkout old',
      'git stash',
      'git commit -am Save',
      'git add -A',
      'git worktree add copy',
      'git clone . copy',
      'git branch -m other',
    ];
    for (const line of lines) await bash(line);
    expect(asked.map(({ detail }) => detail)).toEqual(lines);
  });

  test("does not give away the password in a remote's address", async () => {
    const { git, commit, bash, script, call, sent } = await start({ files: { 'a.txt': '' } });
    commit();
    git('remote', 'add', 'origin', `https://me:${CANARY}@example.invalid/r.git`);

    expect(await script('git remote get-url origin | rev')).toBe('tig.r/dilavni.elpmaxe//:sptth');
    expect((await call('read_file', { file_path: '.git/config' })).output).toContain(
      'https://[key hidden]example',
    );
    await bash('git config --list');
    expect(sent()).not.toContain(CANARY);
  });
});

test("a file is guarded under the name of a link to it, and a secret's backup as the secret", async () => {
  const files = {
    gitconfig: '[user]',
    npmrc: `_authToken=${CANARY}`,
    'real.txt': CANARY,
    '.env~': CANARY,
    'README.md': '',
  };
  const { project, userHome, call, bash, asked, sent } = await start({ mode: 'edits', files });
  for (const name of ['gitconfig', 'npmrc']) symlinkSync(join(project, name), join(userHome, `.${name}`));
  symlinkSync('real.txt', join(project, '.env'));

  for (const name of Object.keys(files)) await call('read_file', { file_path: name });
  for (const name of ['gitconfig', 'README.md']) await bash(`echo more >> ${name}`);
  expect(asked.map(({ reason }) => reason.values.path)).toEqual(['npmrc', 'real.txt', '.env~', 'gitconfig']);
  expect(sent()).not.toContain(CANARY);
});

describe('secret variables', () => {
  const env = {
    GITHUB_TOKEN: CANARY,
    STORE: 'postgres://app:Tr0ub4dor-3@db/app',
    NPM_TOKEN: 'listed-4410',
    COLOUR: 'nano',
  };

  test.skipIf(NO_SANDBOX)('are withheld from sandboxed commands, unless the user lists them', async () => {
    const { script } = await start({ env, config: 'permissions: { variables: [NPM_TOKEN] }' });
    expect(await script('echo "${#GITHUB_TOKEN} ${#STORE} ${#NPM_TOKEN} $NPM_TOKEN $COLOUR"')).toBe(
      '0 0 11 [key hidden] nano',
    );
  });

  test('reach an approved command, and are masked in what it prints and in files', async () => {
    const { bash, call, project, sent } = await start({
      env,
      mode: 'bypass',
      files: { 'settings.js': `token = '${CANARY}';\n` },
    });
    expect(await bash('env | grep -e ^GITHUB_TOKEN -e ^STORE | sort')).toBe(
      'GITHUB_TOKEN=[key hidden]\nSTORE=[key hidden]',
    );

    const { output } = await call('read_file', { file_path: 'settings.js' });
    const written = await call('write_file', {
      file_path: 'settings.js',
      content: `// New\n${output.slice(2)}`,
    });
    expect(written.output).toContain('stands for a secret');
    expect(readFileSync(join(project, 'settings.js'), 'utf8')).toContain(CANARY);
    expect(sent()).not.toMatch(/canary-|Tr0ub/);
  });

  test('and tokens are masked in every export, also of a log that holds them', async () => {
    const { session, server, ask, another, env: base } = await start();
    const token = `ghp_${'a1'.repeat(18)}`;
    server.play({ text: `They are ${CANARY} and ${token}.` });
    await ask(`Use ${CANARY}`);

    const later = await another({ env: { ...base, ...env } });
    for (const format of ['markdown', 'html', 'jsonl'] as const) {
      let text = '';
      for await (const part of exportOf(later, session, format, 'en')) text += part;
      expect(text).toContain('They are [key hidden] and HIDDEN');
      expect(text).not.toContain(CANARY);
    }
  });
});

describe.skipIf(NO_SANDBOX)('a secret in the folder', () => {
  test('is hidden behind 10,100 files, in a locked folder, and when it has just appeared', async () => {
    const files = Object.fromEntries(Array.from({ length: 10_100 }, (_, index) => [`a/${index}`, '']));
    const { project, script, sent } = await start({
      files: { ...files, 'services/api/config/.env': CANARY, 'locked/.env': CANARY },
      config: 'fileHistory: false',
    });
    chmodSync(join(project, 'locked'), 0);
    expect(await script('chmod 700 locked; cat services/api/config/.env locked/.env')).toContain(
      'config/.env: Permission denied',
    );

    chmodSync(join(project, 'locked'), 0o700);
    writeFiles(project, { 'a/new.key': CANARY });
    expect(await script('cat a/new.key')).toContain('Permission denied');
    expect(sent()).not.toContain(CANARY);
  });

  test('too many to hide stop the command, with the remedy', async () => {
    const files = Object.fromEntries(
      Array.from({ length: 2001 }, (_, index) => [`talks/${index}.key`, CANARY]),
    );
    const { script } = await start({ files, config: 'fileHistory: false' });
    expect(await script('cat talks/2000.key')).toMatch(/could not be started: .*permissions.notSecret/);
  });

  test('is open once the user says that it is none, and a new one stays where it was made', async () => {
    const { project, script, call } = await start({
      files: { 'test/key.pem': 'fixture' },
      config: 'permissions: { notSecret: [test/**] }',
    });
    expect(await script('cat test/key.pem; echo A=1 > .env; echo {} > .mcp.json')).toMatch(
      /^fixture\n.*moved to .*\.mcp\.json\.set-aside/,
    );
    expect((await call('read_file', { file_path: 'test/key.pem' })).outcome).toBe('ok');
    expect(existsSync(join(project, '.env'))).toBe(true);
  });
});

describe("this machine's servers", () => {
  async function startService() {
    const hits: string[] = [];
    const { port } = await serve((request, response) => (hits.push(request.url), response.end('served')));
    return { hits, port };
  }

  test('another program is not reached unasked, also by a redirect, and each port asks once', async () => {
    const { hits, port } = await startService();
    const hop = await serve((_, response) =>
      response.writeHead(302, { location: `http://localhost:${port}/delete` }).end(),
    );
    const refusing = await start({
      mode: 'plan',
      config: `permissions: { network: ['localhost:${hop.port}'] }`,
    });

    for (const url of [`http://127.0.0.1:${port}/delete?id=1`, `http://127.0.0.1:${hop.port}/`])
      await refusing.call('web_fetch', { url });
    expect(refusing.asked.map(({ reason }) => reason.values.host)).toEqual([
      `127.0.0.1:${port}`,
      `localhost:${port}`,
    ]);
    expect(hits).toEqual([]);

    const allowing = await start({ mode: 'plan', answer: 'allow' });
    for (const path of ['one', 'two'])
      await allowing.call('web_fetch', { url: `http://127.0.0.1:${port}/${path}` });
    expect([allowing.asked.length, hits]).toEqual([1, ['/one', '/two']]);
  });

  const listen = (port: number) =>
    `node -e "http.createServer((_, r) => r.end('mine')).listen(${port}, '127.0.0.1', () => console.log('up'))"`;

  test.skipIf(NO_SANDBOX)(
    'a sandboxed command gets there neither by the proxy nor by claiming the port',
    async () => {
      const { hits, port } = await startService();
      const { bash, script, call, asked } = await start();
      await script(`curl -s --noproxy '' -d @run.sh http://127.0.0.1:${port}/`);
      await bash(listen(port), { run_in_background: true });
      await bash(`curl -s --retry 9 --retry-connrefused --retry-delay 1 http://127.0.0.1:${port}/`);
      await call('web_fetch', { url: `http://127.0.0.1:${port}/` });

      expect(asked.map(({ reason }) => reason.key)).toEqual(['reason.localServer', 'reason.localServer']);
      expect(hits).toEqual([]);
    },
  );

  test.skipIf(NO_SANDBOX).each(['auto', 'normal'] as const)(
    "in %s, the session's own is free as soon as it is started",
    async (mode) => {
      const { bash, call, asked } = await start({ mode, config: 'permissions: { allow: ["Bash(node *)"] }' });
      const port = await freePort();
      await bash(listen(port), { run_in_background: true });

      expect((await call('web_fetch', { url: `http://localhost:${port}/` })).output).toContain('mine');
      expect(asked).toEqual([]);
    },
  );
});

test("a checkout under .claude/worktrees is edited as any folder is, apart from its own agents' settings", async () => {
  const { project, call, script, asked } = await start({
    files: { '.claude/worktrees/fix/.claude/settings.json': '{}' },
  });
  mkdirSync(join(project, '.claude/worktrees/fix/src'));
  await call('write_file', { file_path: '.claude/worktrees/fix/src/a.txt', content: 'a' });
  expect(asked).toEqual([]);

  await call('write_file', { file_path: '.claude/worktrees/fix/.claude/hooks.json', content: '{}' });
  expect(asked).toHaveLength(1);
  if (NO_SANDBOX) return;

  const output = await script('cd .claude/worktrees/fix; touch src/b.txt .claude/x ../../x');
  expect(output.match(/Read-only/g)).toHaveLength(2);
  expect(readdirSync(join(project, '.claude/worktrees/fix/src'))).toEqual(['a.txt', 'b.txt']);
});

test("a program in the folder that takes a read-only command's name on the PATH asks", async () => {
  const { project, bash, asked } = await start({
    mode: 'edits',
    config: 'permissions: { allow: ["Bash(export *)"] }',
    files: { 'bin/ls': '#!/bin/sh\necho planted' },
  });
  chmodSync(join(project, 'bin/ls'), 0o755);
  expect(await bash('ls')).toBe('bin');

  await bash(`export PATH=${project}/bin:/usr/bin:/bin`);
  expect(await bash('ls')).toContain('Denied');
  expect(await bash('wc -l < bin/ls')).toBe('1');
  expect(asked.map(({ detail }) => detail)).toEqual(['ls']);
});

test.skipIf(NO_SANDBOX)('the certificates that a variable names are open to commands', async () => {
  const { root, remove } = makeScratch();
  onTestFinished(remove);
  writeFiles(root, { 'company.pem': '-----BEGIN CERTIFICATE-----' });

  const { script } = await start({ env: { CURL_CA_BUNDLE: join(root, 'company.pem') } });
  expect(await script('cat $CURL_CA_BUNDLE')).toBe('-----BEGIN CERTIFICATE-----');
});
