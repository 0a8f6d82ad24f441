import {
  adjustDimsForRotation,
  defaultTextFieldAppearanceProvider,
  PDFHexString,
  PDFName,
  PDFString,
  PDFTextField,
  reduceRotation,
  StandardFonts,
  type PDFDocument,
  type PDFDropdown,
  type PDFFont,
  type PDFOptionList,
  type PDFWidgetAnnotation,
} from '@cantoo/pdf-lib';
import iconv from 'iconv-lite';
import { ensureDict } from './objects';
import { refusal } from './refusal';

/** In points. */
const [USUAL_SIZE, MIN_SIZE, PADDING] = [11, 5, 4];
const LINE_HEIGHT = 1.2;

export const CHINESE_FONT = 'STSong-Light';

/** Draws a field's value, since most readers show only what the file has drawn. */
export class FieldPainter {
  private readonly latin: PDFFont;
  private chinese?: PDFFont;

  constructor(private readonly pdf: PDFDocument) {
    this.latin = pdf.embedStandardFont(StandardFonts.Helvetica);
  }

  paint(field: PDFTextField | PDFDropdown | PDFOptionList, text: string): void {
    const font = this.fontFor(text, field.getName());
    this.offer(font);
    if (!(field instanceof PDFTextField) || field.isCombed()) return field.updateAppearances(font);

    field.updateAppearances(font, (_, widget) => {
      const { size, lines } = fit(text, field, widget, font);
      const look = widget.getDefaultAppearance() ?? field.acroField.getDefaultAppearance() ?? '0 g';
      widget.setDefaultAppearance(`${look.replace(/\/\S+\s+[\d.]+\s+Tf/g, '')} /${font.name} ${size} Tf`);

      // The library breaks lines only at spaces, which Chinese lacks.
      const wrapped = Object.assign(Object.create(field) as PDFTextField, {
        getText: () => lines.join('\n'),
      });
      return defaultTextFieldAppearanceProvider(wrapped, widget, font);
    });
  }

  private fontFor(text: string, name: string): PDFFont {
    const known = new Set(this.latin.getCharacterSet());
    const beyond = Array.from(text).filter(
      (each) => !known.has(each.codePointAt(0) ?? 0) && !/[\r\n\t]/.test(each),
    );
    if (beyond.length === 0) return this.latin;

    const missing = Array.from(text).find((each) => iconv.decode(iconv.encode(each, 'gbk'), 'gbk') !== each);
    if (missing)
      throw refusal(
        `"${missing}" could not be shown in the field "${name}". A field can hold Western European or Chinese text. Ask the user to type this one`,
      );
    return (this.chinese ??= chineseFont(this.pdf, this.latin));
  }

  /** For a reader that draws the field again, as when the user types in it. */
  private offer({ name, ref }: PDFFont): void {
    const fonts = ensureDict(this.pdf.getForm().acroForm.dict, 'DR', 'Font');
    if (!fonts.has(PDFName.of(name))) fonts.set(PDFName.of(name), ref);
  }
}

/** The largest size, up to the field's own, at which all of the text shows. */
function fit(
  text: string,
  field: PDFTextField,
  widget: PDFWidgetAnnotation,
  font: PDFFont,
): { size: number; lines: string[] } {
  const rotation = reduceRotation(widget.getAppearanceCharacteristics()?.getRotation());
  const { width, height } = adjustDimsForRotation(widget.getRectangle(), rotation);
  const look = widget.getDefaultAppearance() ?? field.acroField.getDefaultAppearance() ?? '';
  const own = Number([...look.matchAll(/([\d.]+)\s+Tf/g)].at(-1)?.[1]) || USUAL_SIZE;
  if (!text || width <= PADDING) return { size: own, lines: [text] };

  for (let size = Math.max(MIN_SIZE, Math.min(own, height - 2)); size >= MIN_SIZE; size -= 0.5) {
    const fits = (line: string): boolean => font.widthOfTextAtSize(line, size) < width - PADDING;
    const lines = field.isMultiline() ? wrap(text, fits) : [text.replace(/\s/g, ' ')];
    const isLowEnough =
      lines.length === 1 || lines.length * font.heightAtSize(size) * LINE_HEIGHT <= height - PADDING;
    if (isLowEnough && lines.every(fits)) return { size, lines };
  }
  throw refusal(`the text is too long to show in the field "${field.getName()}". Shorten it`);
}

function wrap(text: string, fits: (line: string) => boolean): string[] {
  return text.split(/\r\n?|\n/).flatMap((paragraph) => {
    const lines: string[] = [];
    let line = '';
    for (const word of paragraph.replaceAll('\t', ' ').split(/(?<=[ \u2e80-\uffff])(?![，。、；：！？）])/)) {
      if (line && !fits(line + word.trimEnd())) lines.push(line.trimEnd());
      line = line && fits(line + word.trimEnd()) ? line + word : word;
    }
    return [...lines, line.trimEnd()];
  });
}

/** One of PDF's standard Asian fonts, which is named and not embedded: a reader draws it with a Chinese font of its own. */
function chineseFont({ context }: PDFDocument, model: PDFFont): PDFFont {
  const name = CHINESE_FONT;
  const descriptor = {
    Type: 'FontDescriptor',
    FontName: name,
    Flags: 6,
    FontBBox: [-25, -254, 1000, 880],
    ItalicAngle: 0,
    Ascent: 880,
    Descent: -120,
    CapHeight: 880,
    StemV: 93,
  };

  // Readers draw its Latin letters, which are its first 95, in a font much like Helvetica.
  const latin = Array.from({ length: 95 }, (_, index) =>
    model.widthOfTextAtSize(String.fromCharCode(32 + index), 1000),
  );
  const glyphs = context.obj({
    Type: 'Font',
    Subtype: 'CIDFontType0',
    BaseFont: name,
    CIDSystemInfo: { Registry: PDFString.of('Adobe'), Ordering: PDFString.of('GB1'), Supplement: 4 },
    FontDescriptor: context.register(context.obj(descriptor)),
    W: [1, latin],
  });
  const font = {
    Type: 'Font',
    Subtype: 'Type0',
    BaseFont: name,
    Encoding: 'UniGB-UCS2-H',
    DescendantFonts: [context.register(glyphs)],
  };

  return Object.assign(Object.create(model) as PDFFont, {
    name,
    ref: context.register(context.obj(font)),
    encodeText: (text: string) => PDFHexString.of(Buffer.from(text, 'utf16le').swap16().toString('hex')),
    widthOfTextAtSize: (text: string, size: number) =>
      (Array.from(text).reduce((sum, each) => sum + (latin[each.charCodeAt(0) - 32] ?? 1000), 0) * size) /
      1000,
  });
}
