import { init, type WrappedPdfiumModule } from '@embedpdf/pdfium';
import wasm from '@embedpdf/pdfium/pdfium.wasm?url&inline';
import { damaged, encrypted } from '../document-error';
import { inlinedBytes } from '../../files/inline-file';

/** PDFium's C functions. Documents, pages and the rest are addresses in its memory. */
export type Pdfium = WrappedPdfiumModule & {
  pdfium: { HEAPU8: Uint8Array; HEAPF32: Float32Array; HEAPF64: Float64Array; HEAP32: Int32Array };
  /** Room for the numbers that one call gives back. */
  scratch: number;
};

export interface OpenPdf {
  lib: Pdfium;
  document: number;
  form: number;
  pageCount: number;
  close(): void;
}

export interface OpenPage extends OpenPdf {
  page: number;
}

const PASSWORD_ERRORS = [4, 5];
const SCRATCH_BYTES = 64;

let loading: Promise<Pdfium> | undefined;

/** This build has no JavaScript engine, and reaches no file. */
export function loadPdfium(): Promise<Pdfium> {
  const onAbort = (): never => {
    throw new Error('it needs more memory than its reader has');
  };
  loading ??= init({ wasmBinary: inlinedBytes(wasm), onAbort }).then((lib) => {
    lib.PDFiumExt_Init();
    return Object.assign(lib, { scratch: lib.pdfium.wasmExports.malloc(SCRATCH_BYTES) }) as Pdfium;
  });
  return loading;
}

export async function openPdf(bytes: Buffer): Promise<OpenPdf> {
  const lib = await loadPdfium();
  const { malloc, free } = lib.pdfium.wasmExports;
  const copy = malloc(bytes.length);
  if (!copy) throw new Error('out of memory');
  lib.pdfium.HEAPU8.set(bytes, copy);

  const document = lib.FPDF_LoadMemDocument(copy, bytes.length, '');
  if (!document) {
    free(copy);
    throw PASSWORD_ERRORS.includes(lib.FPDF_GetLastError()) ? encrypted() : damaged('it is not a whole PDF');
  }

  const formInfo = lib.PDFiumExt_OpenFormFillInfo();
  const form = lib.PDFiumExt_InitFormFillEnvironment(document, formInfo);
  const close = (): void => {
    lib.PDFiumExt_ExitFormFillEnvironment(form);
    lib.PDFiumExt_CloseFormFillInfo(formInfo);
    lib.FPDF_CloseDocument(document);
    free(copy);
  };
  return { lib, document, form, pageCount: lib.FPDF_GetPageCount(document), close };
}

/** Pages count from 1. A damaged one gives `undefined`. */
export function withPage<Result>(
  pdf: OpenPdf,
  number: number,
  work: (page: OpenPage) => Result,
): Result | undefined {
  const { lib, document, form } = pdf;
  const page = lib.FPDF_LoadPage(document, number - 1);
  if (!page) return undefined;

  lib.FORM_OnAfterLoadPage(page, form);
  try {
    return work({ ...pdf, page });
  } finally {
    lib.FORM_OnBeforeClosePage(page, form);
    lib.FPDF_ClosePage(page);
  }
}

/** For a function that fills a buffer with text, and says how many bytes it needs. */
export function textFrom(
  { pdfium }: Pdfium,
  fill: (buffer: number, size: number) => number,
  encoding: 'utf16le' | 'utf8' = 'utf16le',
): string {
  const size = fill(0, 0);
  const buffer = size > 0 ? pdfium.wasmExports.malloc(size) : 0;
  if (!buffer) return '';

  fill(buffer, size);
  const text = Buffer.from(pdfium.HEAPU8.subarray(buffer, buffer + size)).toString(encoding);
  pdfium.wasmExports.free(buffer);
  return text.replaceAll('\0', '');
}

/** The first six floats that the last call left in `scratch`. */
export function floatsOf({ pdfium, scratch }: Pdfium): [number, number, number, number, number, number] {
  const at = (index: number): number => pdfium.HEAPF32[scratch / 4 + index] ?? 0;
  return [at(0), at(1), at(2), at(3), at(4), at(5)];
}
