import { resolve } from 'node:path';
import { defineConfig, normalizePath, type Plugin, type Rolldown } from 'vite';
import { onLog } from './scripts/build-warnings.ts';
import { stringsAsJson } from './scripts/strings-as-json.ts';

/** What every command loads, and what `cairn run` loads then. Node takes most of a millisecond for each file. */
const START_UP = { main: 'src-main/cli/main.ts', run: 'src-main/cli/run.ts' };

/** Puts a file and all that it imports into one chunk, where the bundler would make dozens to share among commands. */
function wholeChunk([name, path]: [string, string], place: number): Rolldown.CodeSplittingGroup {
  const file = normalizePath(resolve(import.meta.dirname, path));
  return { name, test: (id) => id === file, includeDependenciesRecursively: true, priority: 2 - place };
}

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
 * loads only what it uses.
 */
export default defineConfig({
  publicDir: false,
  plugins: [ripgrepInPlace, stringsAsJson],
  ssr: { noExternal: true, external: ['playwright-core'] },
  oxc: { jsx: { development: false } },
  define: {
    // These turn off the native addons that `ws` would look for and a bundle cannot hold.
    'process.env.WS_NO_BUFFER_UTIL': 'true',
    'process.env.WS_NO_UTF_8_VALIDATE': 'true',
    // Feishu's SDK reads this as it loads, and an ES module has none.
    __dirname: 'import.meta.dirname',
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
      // Ink loads this only to debug itself.
      external: ['react-devtools-core'],
      output: {
        format: 'es',
        // One character beyond ASCII would double the size of a chunk's text in memory.
        minify: { codegen: { asciiOnly: true } },
        // Chunks sit beside the entry, and so find `out/renderer` as it would.
        chunkFileNames: '[name]-[hash].js',
        codeSplitting: { groups: Object.entries(START_UP).map(wholeChunk) },
      },
    },
  },
});
