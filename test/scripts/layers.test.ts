import { expect, onTestFinished, test } from 'vitest';
import { layerViolations } from '../../scripts/layers.js';
import { makeScratch } from '../support/scratch';

function check(path: string, source: string) {
  const { project, remove } = makeScratch({ [path]: source });
  onTestFinished(remove);
  return layerViolations(project);
}

test.each([
  ['core/files/a.ts', "import { a } from '../config/a';", 'config is a higher layer than files'],
  ['core/files/deep/a.ts', "import type { A } from '../../agent/a';", 'higher layer'],
  ['core/files/a.ts', "export * from '../tools/a';", 'higher layer'],
  ['core/files/a.ts', "export { a } from '../tools/a';", 'higher layer'],
  ['core/files/a.ts', 'await import(`../tools/a`);', 'higher layer'],
  ['core/files/a.ts', "type A = import('../tools/a').A;", 'higher layer'],
  ['core/view-models/a.ts', "import '../engine';", 'engine is a higher layer'],
  ['core/agent/a.ts', "import type { A } from '../features/memory';", 'features is a higher layer'],
  ['core/features/a/b.ts', "import '../../view-models/a';", 'view-models is a higher layer'],
  ['core/features/a/b.ts', "import '../memory/store';", 'through its index'],
  ['core/engine/a.ts', "import '../features/memory/store';", 'through its index'],
  ['core/stray/a.ts', '', 'no place in the order'],
  ['core/mirror/a.ts', "import '../errors/a';", 'no other part of core'],
  ['core/mirror/a.ts', "import 'node:fs';", 'runs in a browser'],
  ['core/mirror/a.ts', "import 'path';", 'runs in a browser'],
  ['core/tools/a.ts', "import '../mirror/protocol';", 'do not use the mirror'],
  ['core/engine.ts', "import 'electron';", 'no window or terminal'],
  ['core/engine.ts', "require('electron-store');", 'no window or terminal'],
  ['core/engine.ts', "import 'react/jsx-runtime';", 'no window or terminal'],
  ['core/engine.ts', "import 'commander';", 'no window or terminal'],
  ['core/engine.ts', "import 'node:readline/promises';", 'no window or terminal'],
  ['core/engine.ts', "import '../src-main/cli/a';", 'only itself and resources'],
  ['src-main/cli/a.ts', "import '../../src-renderer/a';", 'no page or test code'],
  ['src-renderer/a.tsx', "import '../core/mirror/server';", 'only through the mirror'],
  ['src-renderer/a.tsx', "import type { A } from '../core/session/events';", 'only through the mirror'],
  ['src-renderer/a.tsx', "import '../src-main/desktop/a';", 'only through the mirror'],
  ['src-renderer/a.tsx', "import { type A } from '../core/view-models/types';", 'import type'],
  ['src-renderer/a.tsx', "import 'electron';", 'runs in a browser'],
  ['src-preload/index.ts', "import 'node:fs';", 'only electron'],
  ['src-preload/index.ts', "import '../core/mirror/protocol';", 'only electron'],
  ['resources/translations/a.ts', "import '../../core/errors/a';", 'nothing outside'],
  ['resources/translations/a.ts', "import 'zod';", 'nothing outside'],
])('%s may not say %s', (path, source, reason) => {
  expect(check(path, source)).toEqual([expect.stringContaining(reason)]);
});

test.each([
  [
    'core/agent/a.ts',
    "import '../errors/a'; import './b'; import 'node:fs'; import '../../resources/a.md?raw';",
  ],
  ['core/engine.ts', "import './view-models/a'; import './mirror/server';"],
  ['core/features/a/deep/b.ts', "import '../c'; import '../../memory'; import '../../../agent/a';"],
  ['core/mirror/a.ts', "import 'mobx'; import './patches';"],
  ['core/files/a.ts', "// import '../agent/a';\nconst text = \"import 'electron'\";"],
  [
    'src-renderer/a.tsx',
    "import '../core/mirror/client'; import type { A } from '../core/view-models/types'; <p />;",
  ],
  ['src-preload/index.ts', "import 'electron';"],
  ['resources/translations/a.ts', "import './b';"],
])('%s may say %s', (path, source) => {
  expect(check(path, source)).toEqual([]);
});

test('features may not form a cycle, even of types', () => {
  const { project, remove } = makeScratch({
    'core/features/a/index.ts': "import '../b';",
    'core/features/b/deep/x.ts': "import type { C } from '../../c';",
    'core/features/c/index.ts': "import '../a'; import '../d';",
    'core/features/d/index.ts': '',
  });
  onTestFinished(remove);
  expect(layerViolations(project)).toEqual(['features form a cycle: a > b > c > a']);
});

test('a violation names its file, its line and its import', () => {
  expect(check('core/files/a.ts', "\n\nimport '../model/a';")).toEqual([
    'core/files/a.ts:3: may not import ../model/a: model is a higher layer than files',
  ]);
});
