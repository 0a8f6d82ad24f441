import { readdir } from 'node:fs/promises';
import { basename, dirname, extname, isAbsolute, join } from 'node:path';
import { isInside, realLocation } from '../../files/real-path';
import { readText } from '../../files/text-file';
import { SCRIPT } from './program';

const MAX_MEGABYTES = 0.25;
const MAX_SCRIPTS = 30;

const IMPORT = /^[ \t]*(?:import|from|source|\.) .*|\brequire\(.*/gm;

export interface Script {
  path: string;
  text: string;
  /** Whether a word names this very file. */
  isNamed: boolean;
}

/** A plugin's own code among a program's words: each file, the scripts in each folder, and what they import from beside them. */
export async function pluginScripts(words: string[], root: string): Promise<Script[]> {
  const scriptsIn = async (folder: string): Promise<string[]> =>
    (await readdir(folder).catch(() => [])).flatMap((name) => (SCRIPT.test(name) ? join(folder, name) : []));

  const named = words.filter((word) => isAbsolute(word) && isInside(root, word));
  const paths = new Set([...named, ...(await Promise.all(named.map(scriptsIn))).flat()]);
  const scripts: Script[] = [];

  for (const path of paths) {
    const text = await realLocation(path)
      .then((real) => (isInside(root, real) ? readText(real, MAX_MEGABYTES) : undefined))
      .catch(() => undefined);
    if (text === undefined) continue;
    if (scripts.push({ path, text, isNamed: named.includes(path) }) === MAX_SCRIPTS) break;

    const imported = new Set(text.match(IMPORT)?.flatMap((line) => line.split(/[^\w-]+/)));
    for (const other of imported.size > 0 ? await scriptsIn(dirname(path)) : [])
      if (imported.has(basename(other, extname(other)))) paths.add(other);
  }
  return scripts;
}
