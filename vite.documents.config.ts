import { defineConfig } from 'vite';
import { onLog } from './scripts/build-warnings.ts';

/** The worker that parses documents, for the app and the command line alike. An old Electron loads only CommonJS from its archive. */
export default defineConfig({
  publicDir: false,
  ssr: { noExternal: true },
  build: {
    ssr: true,
    ssrEmitAssets: true,
    target: 'node18',
    outDir: 'out/documents',
    minify: true,
    reportCompressedSize: false,
    rolldownOptions: {
      onLog,
      input: { worker: 'core/documents/worker/worker.ts' },
      output: {
        format: 'cjs',
        dynamicImportInCjs: false,
        entryFileNames: '[name].cjs',
        chunkFileNames: '[name]-[hash].cjs',
      },
    },
  },
});
