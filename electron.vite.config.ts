import { resolve } from 'node:path';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';
import type { Plugin } from 'vite';
import { onLog } from './scripts/build-warnings.ts';
import { officeFrame } from './scripts/office-frame.ts';
import { stringsAsJson } from './scripts/strings-as-json.ts';

/** Hot reload injects scripts and styles, which the page's content policy forbids. Builds keep it strict. */
const allowHotReload: Plugin = {
  name: 'allow-hot-reload',
  apply: 'serve',
  transformIndexHtml: (html) => html.replace(/(script|style)-src 'self'/g, "$& 'unsafe-inline'"),
};

/** xterm.js styles itself in the two ways that the content policy forbids. See `src-renderer/terminal/adopted-style.ts`. */
const xtermWithinPolicy: Plugin = {
  name: 'xterm-within-policy',
  transform: {
    filter: { id: /@xterm\/xterm\/lib\/xterm\.mjs$/ },
    handler: (code) =>
      code
        .replaceAll('.createElement("style")', '.createElement("adopted-style")')
        .replaceAll('.setAttribute("style",', '.style.cssText=('),
  },
};

/** KaTeX names each font in three formats, and every browser that Cairn runs in takes the first. */
const oneFontFormat: Plugin = {
  name: 'one-font-format',
  enforce: 'pre',
  transform: {
    filter: { id: /katex\.min\.css$/ },
    handler: (code) => code.replace(/,url\([^)]*\) format\("(woff|truetype)"\)/g, ''),
  },
};

/**
 * Everything is bundled, so the app starts fast and ships no node_modules but those of `dependencies`. The targets
 * are those of the oldest Electron that the tests run on.
 */
export default defineConfig({
  main: {
    plugins: [stringsAsJson],
    define: {
      // These turn off the native addons that `ws` would look for and a bundle cannot hold.
      'process.env.WS_NO_BUFFER_UTIL': 'true',
      'process.env.WS_NO_UTF_8_VALIDATE': 'true',
      // Otherwise MobX would run its development checks in the packed app.
      'process.env.NODE_ENV': '"production"',
    },
    build: {
      target: 'node18',
      minify: true,
      externalizeDeps: false,
      lib: { entry: { index: 'src-main/desktop/main.ts' }, formats: ['cjs'] },
      // It reads its own files at run time. In an old Electron, only `require` can load it from the packed archive.
      rolldownOptions: { onLog, external: ['playwright-core'], output: { dynamicImportInCjs: false } },
    },
  },
  preload: {
    build: {
      target: 'node18',
      externalizeDeps: false,
      lib: { entry: { index: 'src-preload/index.ts' }, formats: ['cjs'] },
    },
  },
  renderer: {
    root: 'src-renderer',
    plugins: [react(), allowHotReload, xtermWithinPolicy, officeFrame, oneFontFormat, stringsAsJson],
    worker: { format: 'es' },
    build: {
      target: 'chrome114',
      minify: true,
      chunkSizeWarningLimit: 1000,
      // The page's content policy takes no `data:` font.
      assetsInlineLimit: (path) => (path.endsWith('.woff2') ? false : undefined),
      outDir: 'out/renderer',
      rolldownOptions: { onLog, input: resolve('src-renderer/index.html') },
    },
  },
});
