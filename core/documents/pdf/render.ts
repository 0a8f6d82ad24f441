import { existsSync, readFileSync } from 'node:fs';
import { damaged } from '../document-error';
import { loadPdfium, openPdf, withPage, type OpenPage, type Pdfium } from './pdfium';
import { refuseMissingPage } from './read';

/** Small print stays legible, and providers shrink a larger image anyway. */
const PAGE_PIXELS = 1568;

const WHITE = 0xffffffff;
/** With annotations, and as RGBA. */
const FLAGS = 0x01 | 0x10;

/** Japanese, Korean, and simplified and traditional Chinese. */
const ASIAN_CHARSETS = [128, 129, 134, 136];
const ASIAN_FONTS = [
  '/System/Library/Fonts/Supplemental/Arial Unicode.ttf',
  '/System/Library/Fonts/Hiragino Sans GB.ttc',
  `${process.env.SystemRoot ?? 'C:\\Windows'}\\Fonts\\msyh.ttc`,
  `${process.env.SystemRoot ?? 'C:\\Windows'}\\Fonts\\simsun.ttc`,
  '/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc',
  '/usr/share/fonts/noto-cjk/NotoSansCJK-Regular.ttc',
  '/usr/share/fonts/google-noto-sans-cjk-fonts/NotoSansCJK-Regular.ttc',
  '/usr/share/fonts/truetype/wqy/wqy-microhei.ttc',
];

export interface PageImages {
  /** A PNG for each page that was asked for. */
  images: Buffer[];
  pageCount: number;
  /** Set if some text needs a font that neither the file nor this computer has. */
  lacksFont: boolean;
}

let fonts: { wasMissed: boolean } | undefined;

export async function renderPages(bytes: Buffer, pages: number[]): Promise<PageImages> {
  const lib = await loadPdfium();
  fonts ??= offerAsianFont(lib);
  fonts.wasMissed = false;
  const pdf = await openPdf(bytes);

  try {
    const images = pages.map((number) => {
      refuseMissingPage(pdf, number);
      const image = withPage(pdf, number, render);
      if (!image) throw damaged(`page ${number} cannot be drawn`);
      return image;
    });
    return { images, pageCount: pdf.pageCount, lacksFont: fonts.wasMissed };
  } finally {
    pdf.close();
  }
}

function render({ lib, page, form }: OpenPage): Buffer | undefined {
  const sides = [lib.FPDF_GetPageWidthF(page), lib.FPDF_GetPageHeightF(page)];
  const [width = 1, height = 1] = sides.map((side) => Math.ceil((side / Math.max(...sides)) * PAGE_PIXELS));
  const bitmap = lib.FPDFBitmap_Create(width, height, 1);
  if (!bitmap) return undefined;

  lib.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, WHITE);
  lib.FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, 0, FLAGS);
  lib.FPDF_FFLDraw(form, bitmap, page, 0, 0, width, height, 0, FLAGS);

  const pixels = lib.FPDFBitmap_GetBuffer(bitmap);
  const size = lib.EPDF_PNG_EncodeRGBA(pixels, width, height, width * 4, 6, lib.scratch);
  lib.FPDFBitmap_Destroy(bitmap);
  if (!size) return undefined;

  const start = lib.pdfium.HEAP32[lib.scratch / 4] ?? 0;
  const png = Buffer.from(lib.pdfium.HEAPU8.subarray(start, start + size));
  lib.pdfium.wasmExports.free(start);
  return png;
}

/** Many Chinese files name a font without holding it. PDFium has Latin fonts of its own, and draws nothing for the rest. */
function offerAsianFont(lib: Pdfium): { wasMissed: boolean } {
  const { pdfium } = lib;
  const state = { wasMissed: false };
  const path = ASIAN_FONTS.find((each) => existsSync(each));
  let font: Buffer | undefined;

  const mapFont = (_info: number, _weight: number, _isItalic: number, charset: number): number => {
    if (!ASIAN_CHARSETS.includes(charset)) return 0;
    state.wasMissed ||= !path;
    return path ? 1 : 0;
  };
  const fontData = (_info: number, _font: number, table: number, buffer: number, size: number): number => {
    if (table !== 0 || !path) return 0;
    font ??= readFileSync(path);
    if (buffer && size >= font.length) pdfium.HEAPU8.set(font, buffer);
    return font.length;
  };

  // The members of FPDF_SYSFONTINFO: its version, and then its functions, of which these two are enough.
  const members = [
    1,
    0,
    0,
    pdfium.addFunction(mapFont, 'iiiiiiii'),
    0,
    pdfium.addFunction(fontData, 'iiiiii'),
    0,
    0,
    0,
  ];
  const info = pdfium.wasmExports.malloc(members.length * 4);
  pdfium.HEAP32.set(members, info / 4);
  lib.FPDF_SetSystemFontInfo(info);
  return state;
}
