import { fail, ROOT, runTool } from './commands.js';
import { installIfNeeded } from './prepare.js';

await installIfNeeded();

// It needs a parser, so it can load only after the install.
const { layerViolations } = await import('./layers.js');

function checkLayers() {
  const violations = layerViolations(ROOT);
  for (const violation of violations) console.error(violation);
  return violations.length;
}

const CHECKS = {
  format: () => runTool('oxfmt', ['--check']),
  lint: () => runTool('oxlint', ['--deny-warnings']),
  types: () => runTool('typescript', []),
  layers: checkLayers,
  'unused code': () => runTool('knip', ['--no-progress']),
};

// All of them run, so that one pass shows everything there is to fix.
const failed = [];
for (const [name, check] of Object.entries(CHECKS)) {
  console.log(`Checking ${name}…`);
  if ((await check()) !== 0) failed.push(name);
}

if (failed.includes('format')) console.error('"npm run format" fixes the format.');
if (failed.length > 0) fail(`Failed: ${failed.join(', ')}.`);
console.log('All checks passed.');
