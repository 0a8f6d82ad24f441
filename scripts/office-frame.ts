import { createHash } from 'node:crypto';
import { build, type Plugin } from 'vite';
import { onLog } from './build-warnings.ts';

const PAGE = 'office-frame.html';

/** Parts of the library that serve options which the frame does not use. */
const UNUSED =
  /\/(render-worker-host|[\w-]*model-source|font-source-load|font-preload-demand|delimited-text)-[\w-]+\.js$/;

/** The frame's origin is opaque, so it can load no file of ours. The window hands it the parser with the document. */
const withoutFiles: Plugin = {
  name: 'office-without-files',
  enforce: 'pre',
  load: { filter: { id: UNUSED }, handler: () => 'export {}' },
  transform: {
    filter: { id: /@silurus/ },
    handler: (code) => code.replace(/new URL\("[^"]+", import\.meta\.url\)/g, 'new URL("data:,")'),
  },
};

/** One file that holds its only script, under a policy that names no address. */
async function framePage(): Promise<string> {
  const built = await build({
    configFile: false,
    logLevel: 'warn',
    publicDir: false,
    plugins: [withoutFiles],
    define: { 'import.meta.url': '"data:,"' },
    build: {
      write: false,
      target: 'chrome114',
      reportCompressedSize: false,
      lib: { entry: 'src-renderer/office-frame/main.ts', formats: ['iife'], name: 'officeFrame' },
      rolldownOptions: { onLog },
    },
  });
  const [result] = [built].flat();
  if (!result || !('output' in result)) throw new Error('The Office viewer was not built');

  // These stand only in strings. HTML would end the element at one, or alter it and with it the hash.
  const script = result.output[0].code.replace(/<(?=\/script|!--)/gi, '\\x3C').replaceAll('\0', '\\x00');
  const policy = [
    "default-src 'none'",
    `script-src 'sha256-${createHash('sha256').update(script).digest('base64')}' 'wasm-unsafe-eval'`,
    "style-src 'unsafe-inline'",
    ...['worker', 'connect', 'img', 'font'].map((kind) => `${kind}-src data: blob:`),
    "base-uri 'none'",
    "form-action 'none'",
  ];
  return `<!doctype html><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}"><body><script>${script}</script>`;
}

/** Adds the page in which Word, Excel and PowerPoint files are drawn. */
export const officeFrame: Plugin = {
  name: 'office-frame',
  async generateBundle() {
    this.emitFile({ type: 'asset', fileName: PAGE, source: await framePage() });
  },
  configureServer({ middlewares }) {
    let page: Promise<string> | undefined;
    middlewares.use(`/${PAGE}`, (_, response, fail) => {
      response.setHeader('Content-Type', 'text/html');
      (page ??= framePage()).then((html) => response.end(html), fail);
    });
  },
};
