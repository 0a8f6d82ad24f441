import { chartLines } from '../office/chart-text';
import type { OfficeFile } from '../office/office-file';
import { attributeOf, childOf, childrenOf, descendantsOf, type Element } from '../office/xml';
import { markLineBreaks } from './cell-text';
import { areaName, areaOf, columnName, type Area } from './formula';
import { isOn, unescapeText } from './stream-xml';
import type { Sheet, Workbook } from './workbook';

/** Something on a sheet besides its cells. */
export interface Note {
  /** Where it is, if anywhere. */
  area?: Area;
  text: string;
}

/** What is only named, by the element or the related part that holds it. */
const UNREAD_ELEMENTS = {
  conditionalFormatting: 'conditional formats',
  sparklineGroup: 'sparklines',
  oleObject: 'embedded files',
};
const UNREAD_PARTS: Record<string, string> = {
  ctrlProp: 'form controls',
  control: 'form controls',
  slicer: 'slicers',
};

/** The sheet's name or the page's number, which LibreOffice puts on every sheet. */
const USUAL_MARGIN = /^(&A|(\S+ )?&P)?$/;

export function notesOn({ file, part }: Workbook, sheet: Sheet, root: Element | undefined): Note[] {
  const relations = file.relations(sheet.part);
  const partsOf = (kind: string): string[] =>
    relations.filter((each) => each.kind === kind && file.has(each.target)).map(({ target }) => target);
  const rootsOf = (kind: string): Element[] => partsOf(kind).map((each) => file.xml(each));

  const links = childrenOf(childOf(root, 'hyperlinks')).map((link) => {
    const address = relations.find(({ id }) => id === attributeOf(link, 'r:id'))?.target;
    return noteAt(link, 'Link at', `: ${[address, attributeOf(link, 'location')].filter(Boolean).join('#')}`);
  });
  const lists = descendantsOf(root, 'dataValidation')
    .filter((rule) => attributeOf(rule, 'type') === 'list')
    .map((rule) => noteAt(rule, 'Choices for', `: ${childOf(rule, 'formula1')?.textContent}`));
  const margins = childrenOf(childOf(root, 'headerFooter')).flatMap(({ localName, textContent }) => {
    const [kind, text] = [localName?.endsWith('Header') ? 'header' : 'footer', marginText(textContent ?? '')];
    return USUAL_MARGIN.test(text) ? [] : { text: `[Printed ${kind}: ${text}]` };
  });

  const unread = new Set([
    ...Object.entries(UNREAD_ELEMENTS).flatMap(([name, what]) =>
      descendantsOf(root, name).length > 0 ? what : [],
    ),
    ...relations.flatMap(({ kind }) => UNREAD_PARTS[kind] ?? []),
    ...partsOf('vmlDrawing').flatMap((each) =>
      /ObjectType="(?!Note|Pict)/.test(file.text(each)) ? 'form controls' : [],
    ),
  ]);

  const notes: Note[] = [
    ...rootsOf('table').map((table) => noteAt(table, `Table ${attributeOf(table, 'displayName')} at`)),
    ...partsOf('pivotTable').map((pivot) => pivotNote(file, pivot)),
    ...commentsIn(rootsOf('comments')[0], rootsOf('threadedComment')[0], peopleOf(file, part)),
    ...partsOf('drawing').flatMap((drawing) => drawingsIn(file, drawing)),
    ...links,
    ...lists,
    ...margins,
    ...(unread.size > 0 ? [{ text: `[Not shown: ${[...unread].join(', ')}]` }] : []),
  ];
  return notes.map(({ area, text }) => ({ area, text: markLineBreaks(text) }));
}

export function mergesIn(root: Element | undefined): Area[] {
  return childrenOf(childOf(root, 'mergeCells')).flatMap(
    (merge) => areaOf(attributeOf(merge, 'ref') ?? '') ?? [],
  );
}

export function hiddenColumnsIn(root: Element | undefined, { left, right }: Area): string[] {
  return descendantsOf(childOf(root, 'cols'), 'col').flatMap((column) => {
    const [from = 0, to = 0] = ['min', 'max'].map((name) => Number(attributeOf(column, name)));
    const isHidden = isOn(attributeOf(column, 'hidden')) || attributeOf(column, 'width') === '0';
    if (!isHidden || to < left || from > right) return [];
    return from === to ? columnName(from) : `${columnName(from)}:${columnName(to)}`;
  });
}

function pivotNote(file: OfficeFile, part: string): Note {
  const location = childOf(file.xml(part), 'location');
  const cache = file.related(part, 'pivotCacheDefinition');
  if (!cache || !isOn(attributeOf(file.xml(cache), 'refreshOnLoad')))
    return noteAt(location, 'Pivot table, as last refreshed, at');

  const advice = 'For a figure that is #N/A until then, use calculate on its data';
  return noteAt(location, 'Pivot table at', `, which Excel refreshes on opening. ${advice}`);
}

function noteAt(element: Element | undefined, before: string, after = ''): Note {
  const cells =
    attributeOf(element, 'ref') ?? attributeOf(element, 'sqref') ?? childOf(element, 'sqref')?.textContent;
  return { area: areaOf(cells ?? ''), text: `[${before} ${cells}${after}]` };
}

/** Without the codes for fonts and for the three sections. */
function marginText(codes: string): string {
  const text = codes.replace(/&(&|"[^"]*"|K[\w+-]{6}|\d+|[LCRBIUSEXY])/g, (code) =>
    code === '&&' ? '&' : ' ',
  );
  return text.replace(/ +/g, ' ').trim();
}

function peopleOf(file: OfficeFile, workbookPart: string): Element[] {
  const list = file.related(workbookPart, 'person');
  return list ? childrenOf(file.xml(list)) : [];
}

/** Excel repeats each thread as a plain comment, for its older versions. */
function commentsIn(plain: Element | undefined, threads: Element | undefined, people: Element[]): Note[] {
  const by = (name: string | null | undefined): string => (name ? ` by ${name}` : '');

  const threaded = childrenOf(threads, 'threadedComment');
  const replies = threaded.map((comment) => {
    const person = people.find((each) => attributeOf(each, 'id') === attributeOf(comment, 'personId'));
    const kind = attributeOf(comment, 'parentId') ? 'Reply' : 'Comment';
    const state = isOn(attributeOf(comment, 'done')) ? ', resolved' : '';
    const text = childOf(comment, 'text')?.textContent ?? '';
    return noteAt(comment, `${kind} on`, `${by(attributeOf(person, 'displayName'))}${state}: ${text}`);
  });

  const taken = new Set(threaded.map((comment) => attributeOf(comment, 'ref')));
  const authors = childrenOf(childOf(plain, 'authors'));
  const others = childrenOf(childOf(plain, 'commentList'))
    .filter((comment) => !taken.has(attributeOf(comment, 'ref')))
    .map((comment) => {
      const author = authors[Number(attributeOf(comment, 'authorId'))]?.textContent;
      return noteAt(comment, 'Comment on', `${by(author)}: ${unescapeText(textIn(comment))}`);
    });
  return [...replies, ...others];
}

function textIn(element: Element): string {
  const runs = descendantsOf(element, '*').filter(({ parentNode }) => parentNode?.localName !== 'rPh');
  return runs
    .map(({ localName, textContent }) => ({ t: textContent, br: '\n' })[localName ?? ''] ?? '')
    .join('');
}

function drawingsIn(file: OfficeFile, part: string): Note[] {
  const relations = file.relations(part);

  return childrenOf(file.xml(part)).flatMap((anchor) => {
    // A fallback only says that an older Excel cannot show the real thing.
    const shown = descendantsOf(anchor, 'Choice')[0] ?? anchor;
    const from = descendantsOf(anchor, 'from')[0];
    const [top = 1, left = 1] = ['row', 'col'].map((name) => Number(childOf(from, name)?.textContent) + 1);
    const area = from && { top, left, bottom: top, right: left };
    const at = area ? ` at ${areaName(area)}` : '';

    const charts = descendantsOf(shown, 'chart').flatMap((chart) => {
      const target = relations.find(({ id }) => id === attributeOf(chart, 'r:id'))?.target;
      return chartLines(file, target ?? '').map((line) => line.replace(/^\[Chart/, `[Chart${at}`));
    });
    const boxes = descendantsOf(shown, 'txBody')
      .map((body) => childrenOf(body, 'p').map(textIn).join('\n').trim())
      .filter(Boolean)
      .map((text) => `[Text box${at}: ${text}]`);
    const pictures = descendantsOf(shown, 'pic').map((picture) => {
      const description = attributeOf(descendantsOf(picture, 'cNvPr')[0], 'descr');
      return `[Picture${at}, not shown${description ? `: ${description}` : ''}]`;
    });
    const diagrams = descendantsOf(shown, 'relIds').map(() => `[Diagram${at}, not shown]`);
    return [...charts, ...boxes, ...pictures, ...diagrams].map((text) => ({ area, text }));
  });
}
