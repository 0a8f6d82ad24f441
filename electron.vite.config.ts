import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';

/**
 * Everything is bundled, so the app starts fast and ships no node_modules but ripgrep's. The targets
 * are those of the oldest Electron that the tests run on.
 */
export default defineConfig({
  main: {
    build: {
      target: 'node18',
      externalizeDeps: false,
      lib: { entry: { index: 'src-main/desktop/main.ts' }, formats: ['cjs'] },
      rolldownOptions: { external: ['@vscode/ripgrep'] },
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
    plugins: [react()],
    build: {
      target: 'chrome114',
      minify: true,
      outDir: 'out/renderer',
      rolldownOptions: { input: 'src-renderer/index.html' },
    },
  },
});
