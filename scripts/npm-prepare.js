// npm runs this before it packs the project, links it, or installs it from git: each of those needs a build.
// It also runs it after installing the checkout's own dependencies, which needs none.
import { realpathSync } from 'node:fs';
import { ROOT } from './commands.js';
import { mendGlobalGitInstall } from './global-git-install.js';
import { buildIfNeeded, installIfNeeded } from './prepare.js';

const { npm_command: command, npm_config_local_prefix: project, npm_config_global: isGlobal } = process.env;

const isInCheckout = project !== undefined && realpathSync(project) === realpathSync(ROOT);
const isShipping = ['pack', 'publish', 'link'].includes(command) || isGlobal === 'true' || !isInCheckout;

if (isShipping) {
  await installIfNeeded();
  await buildIfNeeded();
  mendGlobalGitInstall();
}
