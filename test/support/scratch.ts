import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

/** A temporary Cairn home, user's home and project folder, and none of the developer's keys or instructions. */
export function makeScratch(files: Record<string, string | Uint8Array> = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'cairn-test-')));
  const [home, project] = [join(root, 'home'), join(root, 'project')];
  const userHome = join(root, 'user-home');
  mkdirSync(project);
  mkdirSync(userHome);
  writeFiles(project, files);

  // Tests stay on loopback, and with extra certificates every Node that they start would take 80 ms longer.
  // The sandbox would also search those, and the developer's toolchains, for each command.
  const inherited = Object.entries(process.env).filter(
    ([name]) =>
      !/^(CAIRN|OPENAI|ANTHROPIC|DEEPSEEK|BRAVE|FEISHU|TAVILY)_|_proxy$|CERT|CA_BUNDLE|CA(INFO|FILE)$|^(JAVA|RUSTUP|CODEX)_HOME$|^CLAUDE_CONFIG_DIR$|^NVM_DIR$/i.test(
        name,
      ),
  );
  const env = {
    // Electron's test runtime and npm must still find what they keep in the real home.
    XDG_CACHE_HOME: join(homedir(), '.cache'),
    npm_config_userconfig: join(homedir(), '.npmrc'),
    npm_config_cache: join(homedir(), '.npm'),
    ...Object.fromEntries(inherited),
    LANG: 'en_US.UTF-8',
    LC_ALL: '',
    LANGUAGE: '',
    CAIRN_HOME: home,
    CAIRN_NO_CATALOG_REFRESH: '1',
    HOME: userHome,
  };

  return {
    root,
    home,
    userHome,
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
