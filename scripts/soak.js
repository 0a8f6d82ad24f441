import { fail, runTool } from './commands.js';
import { buildIfNeeded, installIfNeeded } from './prepare.js';

if (process.platform !== 'linux') fail('The soak reads /proc, so it needs Linux.');

await installIfNeeded();
await buildIfNeeded();
process.exitCode = await runTool('vitest', ['run', '-c', 'test/soak/vitest.config.ts']);
