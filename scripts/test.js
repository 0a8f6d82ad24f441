import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runTool } from './commands.js';
import { buildIfNeeded, installIfNeeded } from './prepare.js';
import { playwrightCounts, summaryOf, vitestCounts, vitestFailures } from './test-counts.js';

await installIfNeeded();
await buildIfNeeded();

const folder = mkdtempSync(join(tmpdir(), 'cairn-reports-'));
process.on('exit', () => rmSync(folder, { recursive: true, force: true }));

const [vitestReport, playwrightReport] = [join(folder, 'vitest.json'), join(folder, 'playwright.json')];
const read = (path) => (existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : {});

const vitestExit = await runTool('vitest', [
  'run',
  '--reporter=default',
  '--reporter=json',
  `--outputFile.json=${vitestReport}`,
]);
const playwrightExit = await runTool('@playwright/test', ['test', '--reporter=list,json'], {
  env: { ...process.env, PLAYWRIGHT_JSON_OUTPUT_FILE: playwrightReport },
});

for (const line of vitestFailures(read(vitestReport))) console.log(line);
console.log(
  summaryOf([
    { exitCode: vitestExit, ...vitestCounts(read(vitestReport)) },
    { exitCode: playwrightExit, ...playwrightCounts(read(playwrightReport)) },
  ]),
);
process.exitCode = vitestExit === 0 && playwrightExit === 0 ? 0 : 1;
