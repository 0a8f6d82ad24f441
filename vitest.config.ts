import { availableParallelism } from 'node:os';
import { defineConfig, type Plugin } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** These replace modules. The rest share a process, and import the engine once. */
const ISOLATED = [
  'test/core/features/tour/tour.test.ts',
  'test/core/features/mcp/lifetime.test.ts',
  'test/core/permissions/windows-paths.test.ts',
  'test/core/workspace/windows-shell.test.ts',
  'test/src-main/desktop/refusals.test.ts',
  'test/src-main/desktop/tools.test.ts',
  'test/src-main/desktop/updates.test.ts',
];

/** Vitest starts the largest files first. These take long for their size, and one that starts late leaves a core idle. */
const SLOW =
  /\/(crashes|rewind-faults|npm-install|llama-server|against-bash|compactor|conformance)\.test\.ts$/;

class SlowFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ project, moduleId }: TestSpecification): number =>
      project.name === 'isolated' ? 0 : 2 - Number(SLOW.test(moduleId));
    return (await super.sort(files)).toSorted((a, b) => rank(a) - rank(b));
  }
}

/** Vite would inline these megabytes and make a source map of them, while every worker waits. */
const readLargeFiles: Plugin = {
  name: 'read-large-files',
  enforce: 'pre',
  load(id) {
    const [, path, query] = /^(.*\/node_modules\/.*)\?(raw|url&inline)$/.exec(id) ?? [];
    if (!path) return undefined;

    const [start, encoding] = query === 'raw' ? ['', 'utf8'] : ['data:application/wasm;base64,', 'base64'];
    return `import { readFileSync } from 'node:fs';
      export default '${start}' + readFileSync(${JSON.stringify(path)}, '${encoding}');`;
  },
};

export default defineConfig({
  plugins: [readLargeFiles],
  test: {
    // Many tests wait for a child process or a disk, so there is one worker more than there are cores.
    maxWorkers: availableParallelism() + 1,
    sequence: { sequencer: SlowFirst },
    // Otherwise it would be read as empty, and an export holds it.
    css: { include: /katex/ },
    testTimeout: 60_000,
    hookTimeout: 60_000,
    projects: [
      {
        extends: true,
        test: { name: 'shared', include: ['test/**/*.test.ts'], exclude: ISOLATED, isolate: false },
      },
      { extends: true, test: { name: 'isolated', include: ISOLATED } },
    ],
  },
});
