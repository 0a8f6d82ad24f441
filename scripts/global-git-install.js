import { cpSync, existsSync, lstatSync, mkdirSync, readFileSync, realpathSync, unlinkSync } from 'node:fs';
import { join, sep } from 'node:path';
import { ROOT } from './commands.js';

/**
 * Mends `npm install -g git+…`. npm prepares its temporary clone with a second `npm install`, which inherits `-g`, and
 * so replaces the folder that is being installed, and the dependencies in it, with a link to the clone. npm would then
 * delete the clone and report success. This puts a folder back, with the dependencies, for npm to unpack into.
 */
export function mendGlobalGitInstall() {
  const {
    npm_config_global_prefix: prefix,
    npm_config_cache: cache,
    npm_package_name: name,
    INIT_CWD,
  } = process.env;
  if (![prefix, cache, INIT_CWD].every((path) => path && existsSync(path))) return;

  // A link to a checkout is what its user asked for, and the second npm is not yet done with its own.
  const clone = realpathSync(ROOT);
  if (!clone.startsWith(realpathSync(cache) + sep) || realpathSync(INIT_CWD) === clone) return;

  const installed = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', name);
  const isLink = existsSync(installed) && lstatSync(installed).isSymbolicLink();
  if (!isLink || realpathSync(installed) !== clone) return;

  unlinkSync(installed);
  mkdirSync(installed);

  const { packages } = JSON.parse(readFileSync(join(ROOT, 'package-lock.json'), 'utf8'));
  for (const [path, { dev }] of Object.entries(packages))
    if (path && !dev && existsSync(join(ROOT, path)))
      cpSync(join(ROOT, path), join(installed, path), { recursive: true });
}
