import { posix } from 'node:path';
import { chartLines } from '../office/chart-text';
import type { OfficeFile } from '../office/office-file';
import { attributeOf, childrenOf, descendantsOf, type Element } from '../office/xml';
import { chosenOf } from './markup';

export interface Drawing {
  /** What stands at its place in the paragraph. */
  text: string;
  /** The data of charts and the text of diagrams, which follow the paragraph. */
  lines: string[];
  boxes: Element[];
}

/** What a drawing, an old-style picture or an embedded object shows. */
export function drawingOf(file: OfficeFile, targetOf: (id?: string) => string, element: Element): Drawing {
  const drawing: Drawing = { text: '', lines: [], boxes: [] };
  const [properties] = descendantsOf(element, 'docPr');
  let description = attributeOf(properties, 'descr') || attributeOf(properties, 'title') || '';

  const visit = (each: Element): unknown => {
    const name = each.localName;
    const target = (attribute: string): string => targetOf(attributeOf(each, attribute));
    if (name === 'shape') description ||= attributeOf(each, 'alt') ?? '';

    if (name === 'txbxContent') return drawing.boxes.push(each);
    if (name === 'AlternateContent') return childrenOf(chosenOf(each)).forEach(visit);

    if (name === 'blip' || name === 'imagedata') {
      const source = target('r:embed') || target('r:id') || target('r:link');
      const isWatermark = /watermark/i.test(attributeOf(descendantsOf(element, 'shape')[0], 'id') ?? '');
      drawing.text += `![${isWatermark ? 'watermark' : description}](${posix.basename(source)})`;
    } else if (name === 'textpath' && attributeOf(each, 'string')) {
      const isWatermark = /watermark/i.test(attributeOf(each.parentNode as Element, 'id') ?? '');
      drawing.text += `[${isWatermark ? 'watermark' : 'WordArt'}: ${attributeOf(each, 'string')}]`;
    } else if (name === 'chart') {
      const [title = '', ...data] = chartLines(file, target('r:id'));
      drawing.text += title;
      drawing.lines.push(...data);
    } else if (name === 'relIds') {
      const paragraphs = file.has(target('r:dm')) ? descendantsOf(file.xml(target('r:dm')), 'p') : [];
      const texts = paragraphs.map(({ textContent }) => textContent?.trim()).filter(Boolean);
      drawing.text += `[diagram, without its layout: ${texts.join('; ')}]`;
    } else if (name === 'OLEObject' || name === 'objectEmbed') {
      const program = attributeOf(each, 'ProgID') ?? attributeOf(each, 'progId') ?? 'file';
      drawing.text = `[embedded ${program}, whose content is left out]`;
    }
    return childrenOf(each).forEach(visit);
  };

  visit(element);
  if (!drawing.text && drawing.boxes.length === 0)
    drawing.text = `[shape${description && `: ${description}`}]`;
  return drawing;
}
