import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join, parse } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { findProgram } from './programs';
import { makeScratch, writeFiles } from './scratch';

/**
 * Has LibreOffice open each file and save it as `format`, and gives the results by the same names. A file that it cannot open
 * has none. Starting it takes seconds, so a test gives it all its files at once.
 */
export async function convertAll(files: Record<string, Buffer>, format: string) {
  const { root, project, env, remove } = makeScratch(files);
  const [out, profile] = [join(root, 'out'), pathToFileURL(join(root, 'profile')).href];
  writeFiles(out, { '.made': '' });

  try {
    const flags = [`-env:UserInstallation=${profile}`, '--headless', '--convert-to', format, '--outdir', out];
    await promisify(execFile)(findProgram('soffice'), [...flags, ...Object.keys(files)], {
      cwd: project,
      env,
    });

    const made = new Map(readdirSync(out).map((name) => [parse(name).name, readFileSync(join(out, name))]));
    return Object.fromEntries(Object.keys(files).map((name) => [name, made.get(parse(name).name)]));
  } finally {
    remove();
  }
}
