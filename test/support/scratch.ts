import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

/** A temporary Cairn home and project folder, and an environment with none of the developer's keys. */
export function makeScratch(files: Record<string, string | Uint8Array> = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'cairn-test-')));
  const [home, project] = [join(root, 'home'), join(root, 'project')];
  mkdirSync(project);
  writeFiles(project, files);

  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(CAIRN|OPENAI|ANTHROPIC|DEEPSEEK)_|_proxy$/i.test(name),
  );
  const env = {
    ...Object.fromEntries(inherited),
    LANG: 'en_US.UTF-8',
    LC_ALL: '',
    LANGUAGE: '',
    CAIRN_HOME: home,
  };

  return {
    root,
    home,
    project,
    env,
    remove: () => rmSync(root, { recursive: true, force: true, maxRetries: 5 }),
  };
}

export function writeFiles(folder: string, files: Record<string, string | Uint8Array>) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}
