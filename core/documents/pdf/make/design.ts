import { DocumentError } from '../../document-error';
import { ACCENTS } from '../../office/chart-markup';
import { OfficeFile } from '../../office/office-file';
import { attributeOf, childOf, childrenOf, descendantsOf, type Element } from '../../office/xml';

/** Lengths are in inches. */
export interface Paper {
  width: number;
  height: number;
  margins: Record<'top' | 'right' | 'bottom' | 'left', number>;
}

export interface Design {
  paper: Paper;
  /** Tried before the fonts that every computer has. */
  bodyFonts: string[];
  headingFonts: string[];
  points: number;
  /** Six hex digits each. The first is for headings, and all are for charts. */
  accents: string[];
}

const TWIPS_PER_INCH = 1440;

/** The page number needs this much room. */
const MIN_MARGIN = 0.5;

export const PLAIN_DESIGN: Design = {
  paper: { width: 8.27, height: 11.69, margins: { top: 0.9, right: 0.95, bottom: 0.9, left: 0.95 } },
  bodyFonts: [],
  headingFonts: [],
  points: 10.5,
  accents: ACCENTS,
};

/** The page, fonts and colours of a Word document. */
export async function designOf(bytes: Buffer): Promise<Design> {
  const file = bytes.toString('latin1', 0, 2) === 'PK' ? await OfficeFile.open(bytes) : undefined;
  const main = file?.xml(file.mainPart);
  if (!file || main?.localName !== 'document')
    throw new DocumentError(
      'was not written, because a PDF can take its design only from a .docx. Name one in style_from, or leave that out.',
    );

  const [styles, theme] = ['styles', 'theme'].map((kind) => {
    const part = file.related(file.mainPart, kind);
    return part ? file.xml(part) : undefined;
  });
  const styled = (name: string): Element | undefined =>
    childOf(
      childrenOf(styles, 'style').find(
        (each) => attributeOf(childOf(each, 'name'), 'val')?.toLowerCase() === name,
      ),
      'rPr',
    );

  const body = [styled('normal'), childOf(styles, 'docDefaults', 'rPrDefault', 'rPr')];
  const heading = styled('heading 1');
  const halfPoints = body
    .map((each) => Number(attributeOf(childOf(each, 'sz'), 'val')))
    .find((size) => size >= 12 && size <= 48);

  const themed = ACCENTS.map(
    (plain, index) => colourOf(childOf(descendantsOf(theme, `accent${index + 1}`)[0], 'srgbClr')) ?? plain,
  );
  const own = colourOf(childOf(heading, 'color'));
  return {
    paper: paperOf(descendantsOf(main, 'sectPr').at(-1)),
    bodyFonts: body.flatMap((each) => fontsOf(each, theme)),
    headingFonts: fontsOf(heading, theme),
    points: halfPoints ? halfPoints / 2 : PLAIN_DESIGN.points,
    accents: own && own !== '000000' ? themed.with(0, own) : themed,
  };
}

function colourOf(element: Element | undefined): string | undefined {
  return /^[\da-f]{6}$/i.exec(attributeOf(element, 'val') ?? '')?.[0];
}

function fontsOf(properties: Element | undefined, theme: Element | undefined): string[] {
  const fonts = childOf(properties, 'rFonts');
  const scheme = attributeOf(fonts, 'asciiTheme')?.slice(0, 5);
  const latin = scheme
    ? attributeOf(childOf(descendantsOf(theme, `${scheme}Font`)[0], 'latin'), 'typeface')
    : attributeOf(fonts, 'ascii');

  // The names go into a style sheet.
  return [latin, attributeOf(fonts, 'eastAsia')].flatMap(
    (name) => name?.replace(/[^\p{L}\d _-]/gu, '') || [],
  );
}

function paperOf(section: Element | undefined): Paper {
  const inches = (element: string, name: string): number => {
    const value = attributeOf(childOf(section, element), name) ?? '';
    return Number.parseFloat(value) / (value.endsWith('pt') ? 72 : TWIPS_PER_INCH);
  };
  const [width, height] = [inches('pgSz', 'w'), inches('pgSz', 'h')];
  if (![width, height].every((side) => side >= 3 && side <= 50)) return PLAIN_DESIGN.paper;

  const margin = (side: string): number =>
    Math.min(Math.max(inches('pgMar', side) || 1, MIN_MARGIN), Math.min(width, height) / 4);
  return {
    width,
    height,
    margins: { top: margin('top'), right: margin('right'), bottom: margin('bottom'), left: margin('left') },
  };
}
