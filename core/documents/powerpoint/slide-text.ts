import { oneLine } from '../../workspace/bounded-text';
import type { OfficeFile } from '../office/office-file';
import type { Line } from '../office/text-edit';
import { attributeOf, childOf, childrenOf, descendantsOf, type Element } from '../office/xml';
import {
  ancestryOf,
  isOn,
  nameOf,
  plainText,
  roleOf,
  sectionsOf,
  shapesOf,
  slidesOf,
  targetsOf,
  type Slide,
} from './deck';
import { layoutParts } from './make/layouts';
import { BREAK, leadReader, piecesOf, type SlidePiece } from './paragraph-text';
import { backdropLines, commentLines, connectorLine, identityOf, objectLines } from './read-objects';

const MAX_LAYOUT_NAMES = 40;

export interface Cell {
  element: Element;
  /** Those that have text. */
  paragraphs: Element[];
  pieces: SlidePiece[];
}

/** One without an element is not the slide's own text, and cannot be edited. */
export interface SlideLine extends Line<SlidePiece> {
  /** A line that only structures the text has none. */
  place?: string;
  source?: Source;
}

export interface Source {
  part: string;
  shape: Element;
  /** A paragraph, or with `cells` a table's row. */
  element: Element;
  cells?: Cell[];
}

interface Sheet {
  file: OfficeFile;
  part: string;
  place: string;
  linkOf(link: Element | undefined): string | undefined;
  /** Shapes that have no text. */
  drawings: Element[];
}

function label(text: string, place?: string): SlideLine {
  return { pieces: [{ text, isMark: true }], place };
}

/** What `read` shows and `edit` matches, from the slide with the number `first` on. */
export function deckLines(file: OfficeFile, first = 1): SlideLine[] {
  const slides = slidesOf(file);
  const sections = new Map(
    sectionsOf(file).map((section) => [
      attributeOf(descendantsOf(section, 'sldId')[0], 'id'),
      attributeOf(section, 'name'),
    ]),
  );

  const names = [...new Set(layoutParts(file).map(({ part }) => `"${nameOf(file, part)}"`))];
  const listed = [
    ...names.slice(0, MAX_LAYOUT_NAMES),
    ...(names.length > MAX_LAYOUT_NAMES ? ['and more'] : []),
  ];
  const layouts = names.length > 0 ? ` Layouts: ${listed.join(', ')}.` : '';
  const hint = `[edit_file changes this text. edit_slides adds, duplicates, removes and moves slides, and sets notes.${layouts}]`;

  const lines = slides.flatMap((slide, index) => {
    if (index + 1 < first) return [];
    const section = sections.has(slide.id) ? [label(`[Section "${oneLine(sections.get(slide.id))}"]`)] : [];
    return [label(''), ...section, ...slideLines(file, slides, index)];
  });
  return [label(hint), ...(slides.length > 0 ? lines : [label('[It has no slides.]')])];
}

function slideLines(file: OfficeFile, slides: Slide[], index: number): SlideLine[] {
  const part = slides[index]?.part ?? '';
  const name = `Slide ${index + 1} of ${slides.length}`;
  if (!file.has(part)) return [label(`[${name} is missing from the file]`)];

  const root = file.xml(part);
  const layout = file.related(part, 'slideLayout');
  const isHidden = attributeOf(root, 'show') !== undefined && !isOn(root, 'show');
  const heading = [name, layout && `layout "${nameOf(file, layout)}"`, isHidden && 'hidden'].filter(Boolean);

  const sheet = sheetOf(file, slides, part, `slide ${index + 1}`);
  const shapes = shapesOf(file, part).sort(
    (one, other) => Number(roleOf(other) === 'title') - Number(roleOf(one) === 'title'),
  );
  const body = apart(shapes.map((shape) => shapeLines(shape, sheet)));

  const count = sheet.drawings.length;
  const leftOut = [
    count > 0 && `${count} ${count === 1 ? 'shape' : 'shapes'} with no text`,
    childOf(root, 'cSld', 'bg', 'bgPr', 'blipFill') && 'a background picture',
    childOf(root, 'cSld', 'controls') && 'form controls',
    descendantsOf(root, 'spTgt').length > 0 && 'animations',
  ].filter(Boolean);

  const notesPart = file.related(part, 'notesSlide');
  const notesSheet = sheetOf(file, slides, notesPart ?? part, `${sheet.place} notes`);
  const notes = shapesOf(file, notesPart)
    .filter((shape) => (roleOf(shape) ?? 'body') === 'body')
    .flatMap((shape) => shapeLines(shape, notesSheet));

  return [
    label(`[${heading.join(', ')}]`),
    ...body,
    ...backdropLines(file, part).map((text) => label(text)),
    ...(leftOut.length > 0 ? [label(`[Left out: ${leftOut.join(', ')}]`)] : []),
    ...(notes.length > 0 ? [label('[Notes]'), ...notes] : []),
    ...commentLines(file, part).map((text) => label(text, `${sheet.place} comment`)),
  ];
}

function sheetOf(file: OfficeFile, slides: Slide[], part: string, place: string): Sheet {
  const targets = targetsOf(file, part);
  const linkOf = (link: Element | undefined): string | undefined => {
    const target = targets.get(attributeOf(link, 'r:id'));
    const number = target ? slides.findIndex((slide) => slide.part === target) + 1 : 0;
    return number > 0 ? `slide ${number}` : target?.replace(/\s/g, '%20').replaceAll(')', '%29');
  };
  return { file, part, place, linkOf, drawings: [] };
}

/** A blank line shows where one shape ends and the next begins. */
function apart(shapes: SlideLine[][]): SlideLine[] {
  return shapes
    .filter((lines) => lines.length > 0)
    .flatMap((lines, index, all) =>
      index === 0 || all[index - 1]?.at(-1)?.lead === '# ' ? lines : [label(''), ...lines],
    );
}

function shapeLines(shape: Element, sheet: Sheet): SlideLine[] {
  const link = sheet.linkOf(childOf(identityOf(shape), 'hlinkClick'));
  const lines = [
    ...contentLines(shape, sheet),
    ...(link ? [label(`[A click on a shape leads to ${link}]`, sheet.place)] : []),
  ];
  const isHidden = lines.length > 0 && isOn(identityOf(shape), 'hidden');
  return isHidden ? [label('[Hidden shape]'), ...lines, label('[End of hidden shape]')] : lines;
}

function contentLines(shape: Element, sheet: Sheet): SlideLine[] {
  const { file, part, place } = sheet;
  const within = (parent: Element | undefined): SlideLine[] =>
    apart(childrenOf(parent).map((each) => shapeLines(each, sheet)));
  const object = (): SlideLine[] => objectLines(file, part, shape).map((text) => label(text, place));

  switch (shape.localName) {
    case 'sp': {
      if (roleOf(shape) === 'sldNum') return [];
      const lines = textLines(shape, sheet);
      if (childOf(shape, 'spPr', 'blipFill')) return [...object(), ...lines];
      if (lines.length === 0 && !roleOf(shape)) sheet.drawings.push(shape);
      return lines.length > 0 && roleOf(shape) === 'ftr' ? [label('[Footer]'), ...lines] : lines;
    }
    case 'grpSp': {
      const lines = within(shape);
      return lines.length > 1 ? [label('[Group]'), ...lines, label('[End of group]')] : lines;
    }
    case 'cxnSp': {
      const ends = ['stCxn', 'endCxn'].map((name) => attributeOf(descendantsOf(shape, name)[0], 'id'));
      const joined = ends.every(Boolean)
        ? descendantsOf(file.xml(part), 'sp').filter((each) =>
            ends.includes(attributeOf(identityOf(each), 'id')),
          )
        : [];
      const text = connectorLine(
        shape,
        new Map(joined.map((each) => [attributeOf(identityOf(each), 'id'), plainText(each)])),
      );
      if (!text) sheet.drawings.push(shape);
      return text ? [label(text)] : [];
    }
    // Of the forms in which one thing is stored, the first is the newest.
    case 'AlternateContent':
      return within(childrenOf(shape)[0]);
    case 'graphicFrame': {
      const table = childOf(shape, 'graphic', 'graphicData', 'tbl');
      return table
        ? [label('[Table]'), ...childrenOf(table, 'tr').map((row) => rowLine(row, shape, sheet))]
        : object();
    }
    case 'pic':
    case 'contentPart':
      return object();
    default:
      return [];
  }
}

function paragraphsOf(
  holder: Element,
  sheet: Sheet,
): { element: Element; lead: string; pieces: SlidePiece[] }[] {
  const leadOf = leadReader(ancestryOf(sheet.file, sheet.part, holder));
  return childrenOf(childOf(holder, 'txBody'), 'p').flatMap((element) => {
    const pieces = piecesOf(element, (link) => sheet.linkOf(link));
    const hasText = pieces.some(({ text, isMark }) => !isMark && text !== BREAK && text.trim());
    return hasText ? [{ element, lead: leadOf(element), pieces }] : [];
  });
}

function textLines(shape: Element, sheet: Sheet): SlideLine[] {
  return paragraphsOf(shape, sheet).map(({ element, lead, pieces }) => ({
    lead: roleOf(shape) === 'title' ? '# ' : lead,
    pieces,
    place: sheet.place,
    source: { part: sheet.part, shape, element },
  }));
}

export function isCovered(cell: Element): boolean {
  return isOn(cell, 'hMerge') || isOn(cell, 'vMerge');
}

function rowLine(row: Element, shape: Element, sheet: Sheet): SlideLine {
  const cells = childrenOf(row, 'tc').map((element): Cell => {
    if (isCovered(element))
      return {
        element,
        paragraphs: [],
        pieces: [{ text: isOn(element, 'hMerge') ? '[merged left]' : '[merged up]' }],
      };

    const paragraphs = paragraphsOf(element, sheet);
    const pieces = paragraphs.flatMap(({ lead, pieces: own }, index) => [
      ...(index > 0 ? [{ text: BREAK }] : []),
      ...(lead.trim() ? [{ text: lead, isMark: true }] : []),
      ...own.map((piece) => (piece.text === '|' ? { ...piece, text: '\\|', stored: '|' } : piece)),
    ]);
    return { element, paragraphs: paragraphs.map((each) => each.element), pieces };
  });

  const pieces = cells.flatMap((cell) => [
    ...(cell.pieces.length > 0 ? [{ text: ' ' }] : []),
    ...cell.pieces,
    { text: ' |' },
  ]);
  return {
    pieces: [{ text: '|' }, ...pieces],
    place: sheet.place,
    source: { part: sheet.part, shape, element: row, cells },
  };
}
