import { runTool } from './commands.js';
import { buildIfNeeded, installIfNeeded } from './prepare.js';

await installIfNeeded();
await buildIfNeeded();

const given = process.argv.slice(2);
const rest = given.filter((arg) => arg !== '--installers');

// A folder puts nothing on the PATH, so its program can have the plain name.
const form = given.includes('--installers') ? [] : ['--dir', '--config.linux.executableName=cairn'];

const args = ['--config', 'electron-builder.config.js', '--publish', 'never', ...form, ...rest];
process.exitCode = await runTool('electron-builder', args);
