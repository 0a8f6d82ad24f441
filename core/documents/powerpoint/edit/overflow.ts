import type { OfficeFile } from '../../office/office-file';
import { attributeOf, childOf, childrenOf, descendantsOf, type Element } from '../../office/xml';
import { plainText, UNITS_PER_POINT } from '../deck';
import { sum, wrappedHeight } from '../make/fit-text';
import { slotOf, textBox, type Slot } from '../make/layouts';
import { levelOf } from '../paragraph-text';

function points(element: Element | undefined, name: string): number {
  return (Number(attributeOf(element, name)) || 0) / UNITS_PER_POINT;
}

function heightOf(holder: Element, { box, inset, levels }: Slot): number {
  const body = childOf(holder, 'txBody');
  const scale =
    (Number(attributeOf(childOf(body, 'bodyPr', 'normAutofit'), 'fontScale')) || 100_000) / 100_000;
  const width = attributeOf(childOf(body, 'bodyPr'), 'wrap') === 'none' ? Infinity : box.width - inset[0];

  const heights = childrenOf(body, 'p').map((paragraph) => {
    const { size = 18, indent = 0, gap = 0, spacing = 1 } = levels[levelOf(paragraph)] ?? {};
    const own = Number(attributeOf(childOf(paragraph, 'r', 'rPr'), 'sz')) / 100 || size;
    const runs = childrenOf(paragraph).map((run) => ({
      text: run.localName === 'br' ? '\n' : (run.textContent ?? ''),
    }));
    return gap + spacing * wrappedHeight(runs, own * scale, width - indent);
  });
  return inset[1] + sum(heights);
}

/** By roughly how many points a shape's text is taller than the shape, or a table runs below the slide. */
export function overflowOf(file: OfficeFile, part: string, shape: Element): number {
  const [slot] = slotOf(file, part, shape);
  if (slot) return heightOf(shape, slot) - slot.box.height;

  const widths = descendantsOf(shape, 'gridCol').map((column) => points(column, 'w'));
  const rows = descendantsOf(shape, 'tr').map((row) => {
    const heights = childrenOf(row, 'tc').map((cell, index) => {
      const width = sum(widths.slice(index, index + (Number(attributeOf(cell, 'gridSpan')) || 1)));
      return plainText(cell) ? heightOf(cell, textBox({ x: 0, y: 0, width, height: 0 })) : 0;
    });
    return Math.max(points(row, 'h'), ...heights);
  });
  const bottom = points(childOf(shape, 'xfrm', 'off'), 'y') + sum(rows);
  return bottom - points(childOf(file.xml(file.mainPart), 'sldSz'), 'cy');
}
