import type { Draft } from '../../format-module';
import { addChart } from '../../office/chart-part';
import { attributeOf, escapeXml, type Element } from '../../office/xml';
import { OWN_PLACEHOLDERS, type Placed } from './arrange';
import { newPart } from './deck-parts';
import type { FittedTable } from './fit-table';
import { sum } from './fit-text';
import type { Box, Slot } from './layouts';
import { identity, inheriting, position, RECTANGLE, shapeMarkup, units } from './markup';
import { pictureOf } from './picture';
import { textOf, type Figure } from './slide-drafts';
import { paragraphsMarkup, runsMarkup, type Target } from './text-markup';

/** Medium Style 2, which every PowerPoint knows. */
const USUAL_TABLE_STYLE = '{5C22544A-7EE6-4342-B048-85BDC9FD1C3A}';

/** A small picture is not enlarged beyond this many points to a pixel, where it would blur. */
const MAX_ENLARGEMENT = 2;

const FIGURES = /^[-+−(]?[$€£¥]?\s?[\d.,\s]+\s?(%|[kKMB万亿元€]|pp)?\)?$/;
const ALIGNMENTS = { left: 'l', center: 'ctr', right: 'r' };

export interface SlideTarget extends Target {
  images: Draft['images'];
  /** The parts of the pictures that were added, by address. */
  pictures: Map<string, string>;
}

/** The attributes that tie a slide's shape to a placeholder of its layout. */
export function tieTo(placeholder: Element): string {
  const attributes = ['type', 'orient', 'sz', 'idx'].flatMap((name) => {
    const value = attributeOf(placeholder, name);
    return value ? `${name}="${escapeXml(value)}"` : [];
  });
  return attributes.join(' ') || 'idx="0"';
}

export function placedMarkup(placed: Placed, index: number, target: SlideTarget): string {
  const { box, placeholder, inset } = placed.slot;

  switch (placed.kind) {
    case 'text': {
      const paragraphs = paragraphsMarkup(placed.paragraphs, placed.slot, placed.scale, target);
      const margins = `lIns="${units(inset[0] / 2)}" rIns="${units(inset[0] / 2)}"`;
      const own = `<a:bodyPr wrap="square" ${margins}><a:normAutofit/></a:bodyPr><a:lstStyle/>${paragraphs}`;
      if (!placeholder) return shapeMarkup({ name: 'Text', box, text: own }, index);

      const isMoved = JSON.stringify(box) !== JSON.stringify(placeholder.box);
      const name = /^(ctrT|t)itle$/.test(placeholder.type) ? 'Title' : 'Content';
      const shape = { name, placeholder: tieTo(placeholder.element), text: inheriting(paragraphs) };
      return shapeMarkup({ ...shape, box: isMoved ? box : undefined }, index);
    }
    case 'table':
      return frame(
        identity('Table', index),
        placed,
        { ...box, height: sum(placed.heights) },
        tableMarkup(placed, target),
      );
    case 'chart': {
      const graphic = addChart(target.file, target.part, placed.chart, {
        fontSize: box.width > 500 ? 16 : 14,
      });
      return frame(identity('Chart', index, placed.chart.title), placed, box, graphic);
    }
    case 'picture':
      return pictureMarkup(placed, index, target);
  }
}

/** A placeholder for text holds nothing else, so then the content only takes its place. */
function tieOf({ kind, slot: { placeholder } }: Exclude<Placed, { kind: 'text' }>): string {
  const isTied = placeholder && ['obj', OWN_PLACEHOLDERS[kind]].includes(placeholder.type);
  return isTied ? `<p:nvPr><p:ph ${tieTo(placeholder.element)}/></p:nvPr>` : '<p:nvPr/>';
}

function frame(name: string, placed: Exclude<Placed, { kind: 'text' }>, box: Box, graphic: string): string {
  const locks = '<p:cNvGraphicFramePr><a:graphicFrameLocks noGrp="1"/></p:cNvGraphicFramePr>';
  return `<p:graphicFrame><p:nvGraphicFramePr>${name}${locks}${tieOf(placed)}</p:nvGraphicFramePr>${position(box, 'p')}${graphic}</p:graphicFrame>`;
}

function tableMarkup({ table, size, widths, heights }: FittedTable, target: Target): string {
  const { file } = target;
  const styles = file.related(file.mainPart, 'tableStyles');
  const style = (styles && attributeOf(file.xml(styles), 'def')) || USUAL_TABLE_STYLE;

  const alignments = table.alignments.map((given, column) => {
    const texts = table.rows
      .slice(1)
      .map((row) => textOf(row[column] ?? []))
      .filter((text) => /[\p{L}\d]/u.test(text));
    const isFigures = column > 0 && texts.length > 0 && texts.every((text) => FIGURES.test(text));
    return ALIGNMENTS[given ?? (isFigures ? 'right' : 'left')];
  });
  const rows = table.rows.map((row, index) => {
    const cells = alignments.map((alignment, column) => {
      const paragraph = `<a:p><a:pPr algn="${alignment}"/>${runsMarkup(row[column] ?? [], target, size)}</a:p>`;
      return `<a:tc><a:txBody>${inheriting(paragraph)}</a:txBody><a:tcPr anchor="ctr"/></a:tc>`;
    });
    return `<a:tr h="${units(heights[index] ?? 0)}">${cells.join('')}</a:tr>`;
  });

  return [
    '<a:graphic><a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/table"><a:tbl>',
    `<a:tblPr firstRow="1" bandRow="1"><a:tableStyleId>${escapeXml(style)}</a:tableStyleId></a:tblPr>`,
    `<a:tblGrid>${widths.map((width) => `<a:gridCol w="${units(width)}"/>`).join('')}</a:tblGrid>`,
    `${rows.join('')}</a:tbl></a:graphicData></a:graphic>`,
  ].join('');
}

function pictureMarkup(
  placed: Extract<Figure, { kind: 'picture' }> & { slot: Slot },
  index: number,
  target: SlideTarget,
): string {
  const { file, images, pictures } = target;
  const { address, description, slot } = placed;
  const picture = pictureOf(images.get(address) ?? Buffer.alloc(0), address);

  const part = pictures.get(address) ?? newPart(file, `media/image#.${picture.type}`);
  if (!pictures.has(address)) file.put(part, picture.bytes, `image/${picture.type}`);
  pictures.set(address, part);

  const [across, down] =
    picture.degrees % 180 ? [picture.height, picture.width] : [picture.width, picture.height];
  const scale = Math.min(slot.box.width / across, slot.box.height / down, MAX_ENLARGEMENT);
  const [width, height] = [picture.width * scale, picture.height * scale];
  const box = {
    x: slot.box.x + (slot.box.width - width) / 2,
    y: slot.box.y + (down * scale - height) / 2,
    width,
    height,
  };
  const turn = `${picture.degrees ? ` rot="${picture.degrees * 60_000}"` : ''}${picture.isMirrored ? ' flipH="1"' : ''}`;

  return [
    `<p:pic><p:nvPicPr>${identity('Picture', index, description)}`,
    `<p:cNvPicPr><a:picLocks noChangeAspect="1"/></p:cNvPicPr>${tieOf(placed)}</p:nvPicPr>`,
    `<p:blipFill><a:blip r:embed="${file.relate(target.part, 'image', part)}"/><a:stretch><a:fillRect/></a:stretch></p:blipFill>`,
    `<p:spPr>${position(box, 'a', turn)}${RECTANGLE}</p:spPr></p:pic>`,
  ].join('');
}
