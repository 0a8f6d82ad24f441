import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { forOldBash } from '../../../core/tools/shell/old-bash';
import { findShell } from '../../../core/workspace/shell';
import { startEngine } from '../../support/engine';
import { makeScratch, writeFiles } from '../../support/scratch';

/** `OLD_BASH` names a real bash 3.2. Without one, this system's bash says that it is 3.2. */
async function startOnOldBash() {
  const { root, remove } = makeScratch();
  onTestFinished(remove);
  writeFiles(root, { bash: '#!/bin/sh\n[ "$1" = --version ] && echo 3.2.57 || exec /bin/bash "$@"' });
  chmodSync(join(root, 'bash'), 0o755);

  const program = process.env.OLD_BASH ?? join(root, 'bash');
  const { call, engine } = await startEngine({ mode: 'bypass', files: { 'sub/a': '' } });
  Object.assign(engine.shells.shell, { program });
  return async (command: string) => (await call('bash', { command })).output;
}

const cat = (body: string, end = "'EOF'") => `$(cat <<${end}\n${body}\n${end.replaceAll("'", '')}\n)`;

test('macOS gets a newer bash where one is installed, and Linux keeps its own', () => {
  const among = (platform: NodeJS.Platform, ...files: string[]) =>
    findShell({}, platform, (path) => files.includes(path)).program;
  const homebrew = process.arch === 'arm64' ? '/opt/homebrew/bin/bash' : '/usr/local/bin/bash';

  expect(among('darwin', '/bin/bash', homebrew)).toBe(homebrew);
  expect(among('darwin', '/bin/bash')).toBe('/bin/bash');
  expect(among('linux', '/bin/bash', '/usr/local/bin/bash')).toBe('/bin/bash');
});

test('in bash 3.2, a here-document inside a substitution may hold any text', async () => {
  const run = await startOnOldBash();
  const message = 'Don\'t round\n\n1) 茶 😀 "half `a $HOME \\\n# done';

  expect(await run(`printf '%s|' "${cat(message)}" "${cat("it's")}"`)).toBe(`${message}|it's|`);
  expect(await run(`name=Al; echo "${cat("$name's", 'EOF')}"`)).toBe("Al's");
  expect(await run(`echo "$(echo "${cat("it's")}" | tr a-z A-Z)"`)).toBe("IT'S");
  expect(await run(`cat <(cat <<'EOF'\nit's\nEOF\n)`)).toBe("it's");
  expect(await run(`a=$(cat <<'EOF'\nit's\nEOF\nexit 3\n); echo "$a $?"`)).toBe("it's 3");
  expect(await run(`: "${cat("it's")}"; echo "\${__cairn_piece0:+moved}"; env | grep -c '^__cairn'`)).toMatch(
    /^moved\n0/,
  );
});

test.each([
  `cat >a.sh <<'END'\necho "${cat('text')}"\nEND`,
  `echo '$(cat <<EOF\ntext\nEOF\n)'`,
  'echo "$(cat <<<text) $((1 << 2))"',
  'echo "$(cat <<EOF',
])('%j is left as it is', async (line) => {
  expect((await forOldBash(line)).line).toBe(line);
});

test('in bash 3.2, the folder, variables, pipes, jobs and functions are followed', async () => {
  const run = await startOnOldBash();

  expect(await run('cd sub; export A="a b" VIRTUAL_ENV=/v PATH=/v/bin:$PATH')).toMatch(
    /^\[The shell is now in .*sub\./,
  );
  expect(await run('deactivate; echo "$A ${PWD##*/} ${PATH%%/v/bin*}" | grep -c "a b sub /"')).toBe('1');
  expect(await run('set -eu; false | cat')).toBe('[An earlier command in the pipe exited with 1]');
  expect(await run('sleep 60 & greet() { :; }; exit 4')).toMatch(/Exit code 4[^]*left running[^]*greet/);
});
