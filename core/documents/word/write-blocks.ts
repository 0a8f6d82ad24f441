import { imageSize } from 'image-size';
import { DocumentError } from '../document-error';
import { addChart } from '../office/chart-part';
import { escapeXml } from '../office/xml';
import type { Block, Run } from '../outline';
import { LIST_INDENT, RULE, type Design } from './design';
import { textMarkup, valueOf } from './markup';
import { tableMarkup } from './write-table';

const DRAWING = 'http://schemas.openxmlformats.org/drawingml/2006';
const IMAGE_TYPES: Record<string, string | undefined> = { png: 'png', jpg: 'jpeg', gif: 'gif', bmp: 'bmp' };

/** Drawings are measured in EMU, and the page in twentieths of a point. */
const EMU = 635;
const PIXEL = 15;
const CHART_SHAPE = 0.55;
/** Of the page's height, so that a heading fits above a tall picture. */
const MAX_PICTURE_HEIGHT = 0.8;

export interface Setting {
  design: Design;
  room: { width: number; height: number };
  images: Map<string, Buffer>;
  tableStyle?: string;
}

interface Nesting {
  /** How many lists are around it. */
  depth: number;
  isQuoted?: boolean;
}

/** Turns blocks into the markup of a document's body. */
export class BodyWriter {
  private readonly parts: string[] = [];
  private readonly pictures = new Map<string, string>();
  private title: Block | undefined;
  private bullets: string | undefined;
  private drawings = 0;
  /** Tables and list items have too little space below them, so the next paragraph brings its own. */
  private isCrowded = false;

  constructor(private readonly setting: Setting) {}

  write(blocks: Block[]): string {
    this.title = titleOf(blocks);
    for (const block of blocks) this.block(block, { depth: 0 });

    if (!this.parts.at(-1)?.endsWith('</w:p>')) this.parts.push('<w:p/>');
    return this.parts.join('');
  }

  private block(block: Block, nesting: Nesting): void {
    const { design, room, tableStyle } = this.setting;

    switch (block.kind) {
      case 'heading': {
        const level = Math.max(1, block.level - Number(this.title !== undefined));
        this.isCrowded = false;
        return this.paragraph(this.runs(block.runs), {
          style: block === this.title ? 'Title' : `heading ${level}`,
        });
      }
      case 'paragraph': {
        const style = nesting.isQuoted ? 'Quote' : undefined;
        if (nesting.depth > 0)
          return this.paragraph(this.runs(block.runs), {
            style,
            last: `<w:ind w:left="${LIST_INDENT * nesting.depth}"/>`,
          });

        const isFigure = block.runs.length > 0 && block.runs.every(({ image }) => image);
        const isLeadIn = /[:：]$/.test(block.runs.at(-1)?.text ?? '');
        const [first, last] = [isLeadIn ? '<w:keepNext/>' : '', isFigure ? '<w:jc w:val="center"/>' : ''];
        return this.paragraph(this.runs(block.runs), { style, first, last });
      }
      case 'list':
        return this.list(block, nesting);
      case 'quote':
        return block.blocks.forEach((each) => this.block(each, { ...nesting, isQuoted: true }));
      case 'code':
        for (const line of block.text.split('\n'))
          this.paragraph(this.runs([{ text: line }], true), { style: 'HTML Preformatted' });
        return;
      case 'table': {
        const rows = block.rows.map((row) =>
          row.map((runs) => ({
            text: runs.map(({ text }) => text).join(''),
            runs: this.runs(runs, false, row.length),
          })),
        );
        if ((rows[0]?.length ?? 0) > 63)
          throw new DocumentError('was not written, because a table has more than 63 columns. Split it.');

        // Word joins tables that touch.
        if (this.parts.at(-1)?.endsWith('</w:tbl>')) this.parts.push('<w:p/>');
        this.parts.push(
          tableMarkup(design, { rows, alignments: block.alignments, style: tableStyle }, room.width),
        );
        this.isCrowded = true;
        return;
      }
      case 'chart': {
        const graphic = addChart(design.file, design.file.mainPart, block.chart);
        const height = Math.min(room.width * CHART_SHAPE, room.height * MAX_PICTURE_HEIGHT);
        return this.paragraph(
          this.drawing(graphic, extentOf(room.width, height), block.chart.title ?? ''),
          {},
        );
      }
      case 'rule':
        return this.paragraph('', { first: RULE });
    }
  }

  private list({ start, items }: Block & { kind: 'list' }, nesting: Nesting): void {
    const { design } = this.setting;
    const level = Math.min(nesting.depth, 8);
    const [own] = design.styles.chain(design.styles.idOf('List Bullet'));
    const isOwn = start === undefined && level === 0 && valueOf(own, 'pPr', 'numPr', 'numId') !== undefined;
    const list = start === undefined ? (this.bullets ??= design.addList()) : design.addList(start, level);
    const first = `<w:numPr><w:ilvl w:val="${level}"/><w:numId w:val="${list}"/></w:numPr>`;

    for (const blocks of items) {
      const [head] = blocks;
      const runs = head?.kind === 'paragraph' ? head.runs : undefined;
      const ticked = runs?.map((run, index) =>
        index > 0 ? run : { ...run, text: run.text.replace(/^\[ \] /, '☐ ').replace(/^\[x\] /i, '☒ ') },
      );

      this.paragraph(
        this.runs(ticked ?? []),
        isOwn ? { style: 'List Bullet' } : { style: 'List Paragraph', first },
      );
      for (const block of blocks.slice(runs ? 1 : 0))
        this.block(block, { ...nesting, depth: nesting.depth + 1 });
    }
    this.isCrowded ||= level === 0;
  }

  /** `first` and `last` are the properties that the schema has before and after the spacing. */
  private paragraph(
    runs: string,
    { style, first = '', last = '' }: { style?: string; first?: string; last?: string },
  ): void {
    const name = style ? `<w:pStyle w:val="${this.setting.design.style(style)}"/>` : '';
    const properties = name + first + (this.isCrowded ? '<w:spacing w:before="200"/>' : '') + last;
    this.parts.push(`<w:p>${properties && `<w:pPr>${properties}</w:pPr>`}${runs}</w:p>`);
    this.isCrowded = false;
  }

  private runs(runs: Run[], isLiteral = false, columns = 1): string {
    const { design } = this.setting;

    const written = runs.map((run) => {
      const link = run.link && design.addLink(design.file.mainPart, run.link);
      const style = link ? 'Hyperlink' : run.isCode && 'HTML Code';
      const properties = [
        style && `<w:rStyle w:val="${design.style(style)}"/>`,
        // Quotation marks and dashes are then as wide as the Chinese around them.
        /\p{sc=Han}/u.test(run.text) && '<w:rFonts w:hint="eastAsia"/>',
        run.isBold && '<w:b/><w:bCs/>',
        run.isItalic && '<w:i/><w:iCs/>',
        run.isStruck && '<w:strike/>',
      ]
        .filter(Boolean)
        .join('');

      const parts = isLiteral || run.isCode ? [run.text] : run.text.split(/(<su[pb]>[^<]+<\/su[pb]>)/);
      const texts = parts.filter(Boolean).map((part) => {
        const [, side, inner] = (parts.length > 1 && /^<(su[pb])>([^<]+)<\/su[pb]>$/.exec(part)) || [];
        const all =
          properties + (side ? `<w:vertAlign w:val="${side === 'sup' ? 'super' : 'sub'}script"/>` : '');
        return `<w:r>${all && `<w:rPr>${all}</w:rPr>`}${textMarkup(inner ?? part)}</w:r>`;
      });

      const markup = run.image ? this.picture(run.image, run.text, columns) : texts.join('');
      return link ? `<w:hyperlink r:id="${link}">${markup}</w:hyperlink>` : markup;
    });
    return written.join('');
  }

  private picture(address: string, description: string, columns: number): string {
    const { design, room, images } = this.setting;
    const bytes = images.get(address) ?? Buffer.alloc(0);
    const { width, height, type } = measured(address, bytes);

    let id = this.pictures.get(address);
    if (!id) {
      const part = design.file.freeName(`word/media/image#.${type}`);
      design.file.put(part, bytes, `image/${type}`);
      id = design.file.relate(design.file.mainPart, 'image', part);
      this.pictures.set(address, id);
    }

    const across = columns > 1 ? (room.width / columns) * 0.85 : room.width;
    const scale = Math.min(PIXEL, across / width, (room.height * MAX_PICTURE_HEIGHT) / height);
    const extent = extentOf(width * scale, height * scale);
    const graphic = `<a:graphic xmlns:a="${DRAWING}/main"><a:graphicData uri="${DRAWING}/picture"><pic:pic xmlns:pic="${DRAWING}/picture"><pic:nvPicPr><pic:cNvPr id="0" name="Picture"/><pic:cNvPicPr/></pic:nvPicPr><pic:blipFill><a:blip r:embed="${id}"/><a:stretch><a:fillRect/></a:stretch></pic:blipFill><pic:spPr><a:xfrm><a:off x="0" y="0"/><a:ext ${extent}/></a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom></pic:spPr></pic:pic></a:graphicData></a:graphic>`;
    return this.drawing(graphic, extent, description);
  }

  private drawing(graphic: string, extent: string, description: string): string {
    // Clear of the ids in headers that came from another file.
    const id = 70_000 + ++this.drawings;
    return `<w:r><w:drawing><wp:inline xmlns:wp="${DRAWING}/wordprocessingDrawing" distT="0" distB="0" distL="0" distR="0"><wp:extent ${extent}/><wp:docPr id="${id}" name="Figure ${this.drawings}" descr="${escapeXml(description)}"/><wp:cNvGraphicFramePr/>${graphic}</wp:inline></w:drawing></w:r>`;
  }
}

/** The only `#` heading, if no other heading comes before it. */
export function titleOf(blocks: Block[]): (Block & { kind: 'heading' }) | undefined {
  const [first, ...others] = blocks.filter((block) => block.kind === 'heading');
  return first?.level === 1 && others.every(({ level }) => level > 1) ? first : undefined;
}

function extentOf(width: number, height: number): string {
  return `cx="${Math.round(width * EMU)}" cy="${Math.round(height * EMU)}"`;
}

function measured(address: string, bytes: Buffer): { width: number; height: number; type: string } {
  try {
    const { width, height, type: found = '' } = imageSize(bytes);
    const type = IMAGE_TYPES[found];
    if (type && width > 0 && height > 0) return { width, height, type };
  } catch {
    // Reported below, with the formats that would do.
  }
  throw new DocumentError(
    `was not written, because ${address} is not a PNG, JPEG, GIF or BMP picture. Convert it, or leave it out.`,
  );
}
