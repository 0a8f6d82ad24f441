import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { PRIVATE_FILE, PRIVATE_FOLDER } from '../core/files/private-modes';

const VERSION = 1;
const DIGEST_BYTES = 20;

/** What has run by then is a start. Later, V8 throws the code of a start away. */
const START_MS = 3000;

type Chunk = (
  exports: unknown,
  require: NodeJS.Require,
  module: unknown,
  file: string,
  folder: string,
) => void;

/**
 * From here on, the bundle's chunks in `folder` reuse the code that V8 compiled for an earlier start. Node's own cache
 * came with version 22, and leaves out the functions that are compiled only when first called, which is most of them.
 * A chunk's name holds a hash of its text, so code is never used for another text. Whatever fails costs only time.
 */
export function reuseCompiledCode(folder: string, home: string, program: 'cli' | 'desktop'): void {
  const cache = join(home, 'code-cache', program);
  const loaded = new Map<string, Script>();
  let isStale = false;

  // oxlint-disable-next-line typescript/no-deprecated -- its successor needs Node 22, and takes no compiled code
  const { extensions } = createRequire(join(folder, '/'));
  const loadPlainly = extensions['.js'];

  extensions['.cjs'] = (module, file): void => {
    if (dirname(file) !== folder) return loadPlainly(module, file);

    const name = basename(file);
    const source = `(function (exports, require, module, __filename, __dirname) {${readFileSync(file, 'utf8')}\n})`;
    const script = new Script(source, { filename: file, cachedData: readCode(join(cache, name)) });
    isStale ||= script.cachedDataRejected !== false;
    loaded.set(name, script);
    (script.runInThisContext() as Chunk).call(
      module.exports,
      module.exports,
      createRequire(file),
      module,
      file,
      folder,
    );
  };

  // A new chunk means a new way through the others, so they are all saved again.
  const save = (): void => {
    process.off('exit', save);
    try {
      if (!isStale || !existsSync(home)) return;

      mkdirSync(cache, { recursive: true, mode: PRIVATE_FOLDER });
      for (const name of readdirSync(cache)) if (!existsSync(join(folder, name))) rmSync(join(cache, name));
      for (const [name, script] of loaded) {
        const code = script.createCachedData();
        writeFileSync(join(cache, name), Buffer.concat([digestOf(code), code]), { mode: PRIVATE_FILE });
      }
    } catch {
      // The disk is full or the home is read-only, and the next start compiles again.
    }
  };
  process.on('exit', save);
  setTimeout(save, START_MS).unref();
}

/** V8 does not check what it is given, and would crash on a file that was cut short or written by two at once. */
function readCode(path: string): Buffer | undefined {
  try {
    const content = readFileSync(path);
    const code = content.subarray(DIGEST_BYTES);
    return digestOf(code).equals(content.subarray(0, DIGEST_BYTES)) ? code : undefined;
  } catch {
    return undefined;
  }
}

/**
 * V8 can also crash on code from another build of the same version, such as the next Electron with the same Node.
 * The program is known by its size and time, since an AppImage has a new path at each start.
 */
function digestOf(code: Buffer): Buffer {
  const { size, mtimeMs } = statSync(process.execPath);
  const runtime = JSON.stringify([VERSION, process.versions, process.arch, size, mtimeMs]);
  return createHash('sha1').update(runtime).update(code).digest();
}
