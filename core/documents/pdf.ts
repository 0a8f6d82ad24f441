import { setImmediate as breathe } from 'node:timers/promises';
import { promisify } from 'node:util';
import { inflate } from 'node:zlib';
import { errorCode, errorText } from '../errors/user-error';
import { MEGABYTE } from '../files/text-file';
import { damaged, DocumentError, encrypted, unpacksTooLarge } from './document-error';

const TIME_LIMIT_SECONDS = 30;

/** The library unpacks a stream whole, on the UI's process. */
const MAX_STREAM_MEGABYTES = 64;

/** Deflate packs at most about 1,000 to 1, so a shorter stream cannot pass the limit. */
const MIN_SUSPECT_BYTES = MAX_STREAM_MEGABYTES * 1000;

/** A stream's dictionary, which says if it is a picture, lies within this many bytes before it. */
const DICTIONARY_BYTES = 600;

/** The text from `firstPage` on, taken out a page at a time as it is asked for. */
export async function* pdfText(bytes: Buffer, firstPage: number, signal: AbortSignal): AsyncIterable<string> {
  const deadline = Date.now() + TIME_LIMIT_SECONDS * 1000;
  await refuseBombs(bytes, signal);

  addPdfBuiltins();
  const { getDocumentProxy, getResolvedPDFJS } = await import('unpdf');
  // Loaded on its own, so that a fault in the library is not blamed on the file.
  await getResolvedPDFJS();

  // The library would otherwise print its warnings into the command line's output.
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 }).catch(explain);

  try {
    const count = pdf.numPages;
    if (firstPage > count) throw new DocumentError(`ends at page ${count}. Use a smaller page.`);
    let hasText = false;

    for (let number = firstPage; number <= count; number++) {
      await breathe();
      if (Date.now() > deadline) {
        throw new DocumentError(
          `took over ${TIME_LIMIT_SECONDS} s to reach page ${number}. Start at a page.`,
        );
      }

      const page = await pdf.getPage(number).catch(explain);
      const { items } = await page.getTextContent().catch(explain);
      page.cleanup();

      const runs = items.filter((item) => 'str' in item);
      const text = runs.map(({ str, hasEOL }) => (hasEOL ? `${str}\n` : str)).join('');
      hasText ||= text.trim() !== '';
      yield `[Page ${number} of ${count}]\n${text.trim() || '[No text: this page is blank or a scan.]'}\n`;
    }

    if (!hasText && firstPage === 1) {
      throw new DocumentError('has no text, so it is probably a scan. It needs OCR, or its pages as images.');
    }
  } finally {
    await pdf.loadingTask.destroy();
  }
}

function explain(error: unknown): never {
  throw error instanceof Error && error.name === 'PasswordException'
    ? encrypted()
    : damaged(errorText(error));
}

/** Tries each large stream off the UI's thread first. Pictures are never unpacked for their text. */
async function refuseBombs(bytes: Buffer, signal: AbortSignal): Promise<void> {
  let from = 0;

  for (let end = bytes.indexOf('endstream'); end !== -1; end = bytes.indexOf('endstream', from)) {
    const object = bytes.subarray(from, end);
    from = end + 'endstream'.length;
    if (object.length < MIN_SUSPECT_BYTES) continue;

    const keyword = object.indexOf('stream');
    const dictionary = object.toString('latin1', Math.max(0, keyword - DICTIONARY_BYTES), keyword);
    if (/\/Subtype\s*\/Image/.test(dictionary)) continue;

    signal.throwIfAborted();
    const data = object.subarray(object.indexOf('\n', keyword) + 1);
    await promisify(inflate)(data, { maxOutputLength: MAX_STREAM_MEGABYTES * MEGABYTE }).catch(
      (error: unknown) => {
        // Any other failure means that it is packed some other way, which is the library's to judge.
        if (errorCode(error) === 'ERR_BUFFER_TOO_LARGE') throw unpacksTooLarge(MAX_STREAM_MEGABYTES);
      },
    );
  }
}

type Items = Iterable<unknown>;
type Callback = (item: unknown, index: number) => unknown;

/**
 * The PDF library is written for Node 24, and fills in only some of what Node 18 and 20 lack. This
 * adds the rest that it uses, and leaves alone whatever the runtime has.
 */
function addPdfBuiltins(): void {
  const prototype = Object.getPrototypeOf(Object.getPrototypeOf([].values())) as object;
  addMissing(globalThis, { Iterator: Object.assign(function Iterator(): void {}, { prototype }) });

  addMissing(prototype, {
    toArray(this: Items): unknown[] {
      return [...this];
    },
    filter(this: Items, callback: Callback): Items {
      return [...this].filter(callback).values();
    },
    find(this: Items, callback: Callback): unknown {
      return [...this].find(callback);
    },
    some(this: Items, callback: Callback): boolean {
      return [...this].some(callback);
    },
  });

  addMissing(ArrayBuffer.prototype, {
    transferToFixedLength(this: ArrayBuffer, length = this.byteLength): ArrayBufferLike {
      const copy = new Uint8Array(length);
      copy.set(new Uint8Array(this).subarray(0, length));
      return copy.buffer;
    },
  });
}

function addMissing(target: object, members: Record<string, unknown>): void {
  for (const [name, value] of Object.entries(members)) {
    if (!(name in target)) Object.defineProperty(target, name, { value, writable: true, configurable: true });
  }
}
