import { fail, runTool } from './commands.js';
import { electronEnvironment, findElectron, isRoot } from './electron.js';
import { bundle, forgetBuild, installIfNeeded } from './prepare.js';

await installIfNeeded();

const { path, obstacle } = findElectron();
if (!path) fail(`${obstacle} "npm start" serves Cairn to a browser without one.`);

forgetBuild();
if (!(await bundle('documents'))) fail('The build failed. Fix what it reports above, then try again.');

// electron-vite does not ask the `electron` package where its binary is.
const env = { ...electronEnvironment(), ELECTRON_EXEC_PATH: path };
const flags = isRoot ? ['--noSandbox'] : [];
process.exitCode = await runTool('electron-vite', ['dev', '--watch', ...flags, ...process.argv.slice(2)], {
  env,
});
