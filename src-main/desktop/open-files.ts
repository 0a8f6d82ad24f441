import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { extname, isAbsolute, join } from 'node:path';
import type { Shell } from 'electron';
import type { Environment } from '../../core/config/home';
import { errorText, UserError } from '../../core/errors/user-error';
import { expandHome } from '../../core/files/expand-home';
import { knownKeys } from '../../core/model/providers';
import type { Services } from '../../core/agent/services';
import { childEnvironment } from '../../core/workspace/child-environment';
import { findProgram } from '../../core/workspace/find-program';

/** What a system's app only shows. Web pages, SVG and Office's macro formats can hold scripts, so they are not here. */
const DOCUMENTS = new Set(
  `txt md markdown log csv tsv json yaml yml toml pdf docx xlsx pptx odt ods odp epub
   png jpg jpeg gif webp bmp tif tiff heic avif mp3 wav flac ogg m4a mp4 mov webm mkv`.split(/\s+/),
);

const GOTO = ['--goto', '{file}:{line}'];

/** In order of preference: the command, its arguments, and where an installer puts it if not on the PATH. */
const EDITORS: [command: string, args: string[], mac?: string, windows?: string][] = [
  ['code', GOTO, 'Visual Studio Code.app/Contents/Resources/app/bin/code', 'Microsoft VS Code/Code.exe'],
  ['cursor', GOTO, 'Cursor.app/Contents/Resources/app/bin/cursor', 'cursor/Cursor.exe'],
  ['codium', GOTO, 'VSCodium.app/Contents/Resources/app/bin/codium', 'VSCodium/VSCodium.exe'],
  ['zed', ['{file}:{line}'], 'Zed.app/Contents/MacOS/cli', 'Zed/Zed.exe'],
  ['subl', ['{file}:{line}'], 'Sublime Text.app/Contents/SharedSupport/bin/subl'],
  ['idea', ['--line', '{line}', '{file}']],
  ['kate', ['--line', '{line}', '{file}']],
  ['gedit', ['+{line}', '{file}']],
];

/** A person sits at an editor, so its terminal keeps their pager and colours. */
const ATTENDED = ['PAGER', 'GIT_PAGER', 'GIT_TERMINAL_PROMPT', 'NO_COLOR', 'FORCE_COLOR'];

/** Opens a document with the system's app. Whatever could run is shown in the file manager instead. */
export async function openFile(
  shell: Pick<Shell, 'openPath' | 'showItemInFolder'>,
  path: string,
): Promise<void> {
  const isExecutable = process.platform !== 'win32' && ((await stat(path)).mode & 0o111) !== 0;
  if (isExecutable || !DOCUMENTS.has(extname(path).slice(1).toLowerCase()))
    return shell.showItemInFolder(path);

  const detail = await shell.openPath(path);
  if (detail) throw new UserError('open.failed', { path, detail });
}

/** `path` must be absolute, so that no editor takes it for an option. No shell reads the arguments. */
export async function openInEditor(services: Services, path: string, line: number): Promise<void> {
  const { config } = await services.loadConfig(null);
  const inherited = await services.shells.withLoginPath({
    ...childEnvironment(services.env, await knownKeys(config, services)),
    ...Object.fromEntries(ATTENDED.map((name) => [name, services.env[name]])),
  });
  const env = await services.programs.withoutChanged(inherited);

  const [program, ...given] = config.editor ?? (await detectEditor(env));
  if (!program) throw new UserError('open.noEditor');

  const template = given.some((arg) => arg.includes('{file}')) ? given : [...given, '{file}'];
  const args = template.map((arg) =>
    arg.replace(/\{(file|line)\}/g, (_, name) => (name === 'file' ? path : String(line))),
  );

  // It starts in the home folder, where a relative name cannot find a program that a project has put there.
  const child = spawn(expandHome(program), args, { cwd: homedir(), env, detached: true, stdio: 'ignore' });
  child.unref();
  await once(child, 'spawn').catch((error: unknown) => {
    throw new UserError('open.editorFailed', { program, detail: errorText(error) });
  });
}

async function detectEditor(env: Environment): Promise<string[]> {
  for (const [command, args, mac, windows] of EDITORS) {
    // On Windows the command on the PATH is a batch file, which only a shell could run.
    const places =
      process.platform === 'win32'
        ? [join(env.LOCALAPPDATA ?? '', 'Programs'), env.ProgramFiles ?? ''].map(
            (folder) => windows && join(folder, windows),
          )
        : [await findProgram(command, env), mac && join('/Applications', mac)];

    const program = places.find((place) => place && isAbsolute(place) && existsSync(place));
    if (program) return [program, ...args];
  }
  return [];
}
