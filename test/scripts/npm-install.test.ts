import { existsSync, readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { ROOT } from '../../scripts/commands.js';
import { setUpCli, startProcess, until } from '../support/cli';
import { missingPrograms } from '../support/programs';
import { makeScratch, writeFiles } from '../support/scratch';
import { scriptOfPage, SHIPPED_PARTS } from '../support/shipped-parts';
import { KEY, openTerminal } from '../support/tui';

/** An install from git builds the last commit, which takes minutes: `npm run test:git-install`. */
const WAYS =
  process.env.npm_lifecycle_event === 'test:git-install'
    ? [
        ['git', 'project'],
        ['git', 'global'],
      ]
    : [['the tarball', 'global']];

async function npm(cwd: string, ...args: string[]) {
  // These tests are themselves run by npm, whose account of the checkout a user's shell would not have.
  const env = Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^npm_(config_(local_|global_)?prefix|package_|command)/.test(name),
    ),
  );
  const { code, stderr } = await startProcess('npm', args, { cwd, env }).ended;
  if (code !== 0) throw new Error(`npm ${args[0]} failed:\n${stderr}`);
}

async function packInto(folder: string) {
  await npm(ROOT, 'pack', '--ignore-scripts', `--pack-destination=${folder}`);
  return join(
    folder,
    readdirSync(folder).find((name) => name.endsWith('.tgz')),
  );
}

async function install(source: string, place: string) {
  const { root, project, remove } = makeScratch({ 'package.json': '{}' });
  onTestFinished(remove);

  const spec = source === 'git' ? `git+${pathToFileURL(ROOT).href}` : await packInto(root);
  const where = place === 'global' ? ['--global', `--prefix=${root}`] : [];
  // As the manual says. npm 12 refuses a git address without it.
  const allow = source === 'git' ? ['--allow-git=root'] : [];
  await npm(project, 'install', '--prefer-offline', '--no-audit', '--no-fund', ...where, ...allow, spec);

  const modules = join(place === 'global' ? join(root, 'lib') : project, 'node_modules');
  return { modules, program: place === 'global' ? join(root, 'bin/cairn') : join(modules, '.bin/cairn') };
}

test.skipIf(missingPrograms('script')).each(WAYS)(
  'installed from %s (%s), it holds nothing needless, and run, the terminal UI and serve work',
  { timeout: 900_000 },
  async (source, place) => {
    const { modules, program } = await install(source, place);
    const own = join(modules, 'cairn-agent');
    expect(
      readdirSync(own)
        .filter((name) => name !== 'node_modules')
        .sort(),
    ).toEqual(['LICENSE', 'README.md', 'README.zh-CN.md', 'out', 'package.json']);
    expect(readdirSync(join(own, 'out')).sort()).toEqual(['cli', 'documents', 'renderer']);
    expect([modules, join(own, 'node_modules')].filter((each) => existsSync(join(each, 'electron')))).toEqual(
      [],
    );

    const addon = createRequire(join(own, 'out/cli/cairn.js')).resolve('@lydell/node-pty');
    expect(addon).toContain(modules);
    expect(await startProcess(process.execPath, [addon], { cwd: own, env: {} }).ended).toMatchObject({
      code: 0,
    });

    const cli = await setUpCli({ program, files: SHIPPED_PARTS.project });
    writeFiles(cli.home, SHIPPED_PARTS.home);

    cli.server.play({ calls: SHIPPED_PARTS.calls }, { text: 'Installed.' });
    expect(await cli.cairn(['run', 'Try everything'])).toMatchObject({ code: 0, stdout: 'Installed.\n' });
    expect(cli.server.requests.at(-1).results).toEqual(SHIPPED_PARTS.results);

    cli.server.play({ text: 'In a terminal too.' });
    const terminal = openTerminal(cli);
    await terminal.ready();
    terminal.press('Hello\r');
    await terminal.sees('In a terminal too.');
    await terminal.sees('Give Cairn a task');
    terminal.press(KEY.ctrlD);
    expect(await terminal.ended()).toBe(0);

    const serving = cli.start(['serve', '--port', '0']);
    await until(() => expect(serving.seen.stdout).toMatch(/^http.*\n/));
    expect(await scriptOfPage(serving.seen.stdout.trim())).toContain('Back to this computer');
    serving.child.kill();
    await serving.ended;
  },
);
