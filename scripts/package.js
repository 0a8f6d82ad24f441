import { runTool } from './commands.js';
import { buildIfNeeded, installIfNeeded } from './prepare.js';

await installIfNeeded();
await buildIfNeeded();

const args = ['--dir', '--config', 'electron-builder.config.js', '--publish', 'never'];
process.exitCode = await runTool('electron-builder', [...args, ...process.argv.slice(2)]);
