import { expect, test } from 'vitest';
import { onLog } from '../../scripts/build-warnings';

test('a warning is hidden only if both its kind and its library are known', () => {
  const logs = [
    { code: 'EVAL', id: 'C:\\cairn\\node_modules\\web-tree-sitter\\web-tree-sitter.js' },
    { code: 'EVAL', id: '/cairn/core/engine.ts' },
    { code: 'EVAL', id: '/cairn/node_modules/react-compiler-runtime/dist/index.mjs' },
    { code: 'UNRESOLVED_IMPORT' },
  ].map((log) => ({ ...log, message: '' }));
  const shown = [];
  for (const log of logs) onLog('warn', log, (_, each) => shown.push(each));

  expect(shown).toEqual(logs.slice(1));
});
