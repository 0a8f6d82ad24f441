import {
  getDocument,
  PDFDataRangeTransport,
  PDFWorker,
  type PDFDocumentProxy,
} from 'pdfjs-dist/legacy/build/pdf.mjs';
// oxlint-disable-next-line import/default -- `?url` gives the file's address
import workerUrl from 'pdfjs-dist/legacy/build/pdf.worker.min.mjs?url';
import jpeg2000Url from 'pdfjs-dist/wasm/openjpeg_nowasm_fallback.js?url';
import type { ShownFile } from '../viewer-table';
import { readRange } from './read-range';

const RANGE_BYTES = 512 * 1024;

/** The maps for Chinese, Japanese and Korean text, and the two standard fonts that a system may have nothing like. */
const BUNDLED = import.meta.glob<string>(
  [
    '../../../node_modules/pdfjs-dist/cmaps/*.bcmap',
    '../../../node_modules/pdfjs-dist/standard_fonts/Foxit{Symbol,Dingbats}.pfb',
  ],
  { query: '?url&no-inline', import: 'default', eager: true, exhaustive: true },
);

/** A document can name any file, and gets only one that is bundled. */
class BundledData {
  async fetch({ filename }: { filename: string }): Promise<Uint8Array> {
    const [, url] = Object.entries(BUNDLED).find(([path]) => path.endsWith(`/${filename}`)) ?? [];
    if (!url) throw new Error(`${filename} is not bundled`);
    return new Uint8Array(await (await fetch(url)).arrayBuffer());
  }
}

/** Reads a PDF in ranges, as its pages need them. Its scripts, forms and links are never loaded. */
export function openPdf(
  file: ShownFile,
  onFailure: (error: unknown) => void,
): { opened: Promise<PDFDocumentProxy>; close: () => void } {
  const range = new PDFDataRangeTransport(file.size, null);
  range.requestDataRange = (from, to) =>
    void readRange(file, from, to).then((bytes) => range.onDataRange(from, bytes), onFailure);

  // Left to itself, the library would start its worker from a blob, which the page's content policy forbids.
  const thread = new Worker(workerUrl, { type: 'module' });
  thread.addEventListener('error', onFailure);

  const task = getDocument({
    range,
    worker: PDFWorker.create({ port: thread, verbosity: 0 }),
    rangeChunkSize: RANGE_BYTES,
    disableAutoFetch: true,
    disableStream: true,
    isEvalSupported: false,
    useWasm: false,
    useWorkerFetch: false,
    // The library adds the decoder's usual name to this, and the bundle has given it another.
    wasmUrl: `${new URL(jpeg2000Url, location.href).href}#/`,
    BinaryDataFactory: BundledData,
    verbosity: 0,
  });

  const close = (): void => {
    range.onDataRange = () => {};
    const stop = (): void => thread.terminate();
    task.destroy().then(stop, stop);
    // A worker that is stuck in a page never answers.
    setTimeout(stop, 1000);
  };
  return { opened: task.promise, close };
}
