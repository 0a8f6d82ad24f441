import { defineConfig } from 'vite';
import { onLog } from './scripts/build-warnings';

/**
 * The command line as files that plain `node` runs. Each dynamic import becomes a chunk, so a command
 * loads only what it uses. Chunks sit beside the entry, and so find `out/renderer` as it would.
 */
export default defineConfig({
  publicDir: false,
  ssr: { noExternal: true, external: ['@vscode/ripgrep', 'playwright-core'] },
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
      output: { format: 'es', chunkFileNames: '[name]-[hash].js' },
    },
  },
});
