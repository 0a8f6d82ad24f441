import { resolve } from 'node:path';
import { defineConfig, normalizePath, type Plugin, type Rolldown } from 'vite';
import { onLog } from './scripts/build-warnings.ts';

/** What loads before the code cache is in use, what every command loads, and what `cairn run` loads then. */
const START_UP = {
  first: ['src-main/code-cache.ts', 'core/config/home.ts'],
  main: ['src-main/cli/main.ts'],
  run: ['src-main/cli/run.ts'],
};

/** Puts files and all that they import into one chunk, where the bundler would make dozens to share among commands. */
function wholeChunk([name, paths]: [string, string[]], place: number): Rolldown.CodeSplittingGroup {
  const files = paths.map((path) => normalizePath(resolve(import.meta.dirname, path)));
  return {
    name,
    test: (id) => files.includes(id),
    includeDependenciesRecursively: true,
    priority: 3 - place,
  };
}

const commonJs: Plugin = {
  name: 'common-js',
  // With DEV=true in the user's environment Ink would debug itself, and await as it loads.
  transform: {
    filter: { id: /ink\/build\/reconciler\.js$/ },
    handler: (code) => code.replaceAll('isDev()', 'false'),
  },
  generateBundle() {
    this.emitFile({ type: 'asset', fileName: 'package.json', source: '{ "type": "commonjs" }\n' });
  },
};

/** It looks for its program from where it lies, and an install that hoists nothing has that only beside the package. */
const ripgrepInPlace: Plugin = {
  name: 'ripgrep-in-place',
  transform: {
    filter: { id: /@vscode\/ripgrep\/lib\/index\.js$/ },
    handler: (code) =>
      code.replace('import.meta.url', "createRequire(import.meta.url).resolve('@vscode/ripgrep')"),
  },
};

/**
 * The command line as files that plain `node` runs. Each dynamic import becomes a chunk, so a command
 * loads only what it uses. They are CommonJS, since only that can use src-main/code-cache.ts.
 */
export default defineConfig({
  publicDir: false,
  plugins: [commonJs, ripgrepInPlace],
  resolve: {
    alias: [{ find: /^yoga-layout$/, replacement: resolve(import.meta.dirname, 'src-main/cli/tui/yoga.ts') }],
  },
  ssr: { noExternal: true, external: ['playwright-core'] },
  oxc: { jsx: { development: false } },
  define: {
    // These turn off the native addons that `ws` would look for and a bundle cannot hold.
    'process.env.WS_NO_BUFFER_UTIL': 'true',
    'process.env.WS_NO_UTF_8_VALIDATE': 'true',
    // Otherwise the user's own variable would choose between React's builds.
    'process.env.NODE_ENV': '"production"',
  },
  build: {
    ssr: true,
    target: 'node20.19',
    outDir: 'out/cli',
    minify: true,
    reportCompressedSize: false,
    rolldownOptions: {
      onLog,
      input: { cairn: 'src-main/cli/cairn.ts' },
      output: {
        format: 'cjs',
        strict: true,
        dynamicImportInCjs: false,
        entryFileNames: '[name].js',
        // Chunks sit beside the entry, and so find `out/renderer` as it would.
        chunkFileNames: '[name]-[hash].cjs',
        codeSplitting: { groups: Object.entries(START_UP).map(wholeChunk) },
      },
    },
  },
});
