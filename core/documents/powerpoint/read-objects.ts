import { oneLine } from '../../workspace/bounded-text';
import { chartLines } from '../office/chart-text';
import type { OfficeFile } from '../office/office-file';
import { attributeOf, childOf, childrenOf, descendantsOf, type Element } from '../office/xml';
import { isOn, plainText, shapesOf, targetsOf, typeOf } from './deck';

const MAX_DEPTH = 12;

export function identityOf(shape: Element): Element | undefined {
  return childOf(childrenOf(shape)[0], 'cNvPr');
}

/** A picture, a chart, a diagram or anything else that is not text or a table. */
export function objectLines(file: OfficeFile, part: string, shape: Element): string[] {
  const first = (name: string): Element | undefined => descendantsOf(shape, name)[0];
  const targetOf = (element: Element | undefined, name: string): string =>
    targetsOf(file, part).get(attributeOf(element, name)) ?? '';

  if (first('chart')) return chartLines(file, targetOf(first('chart'), 'r:id'));
  if (first('relIds')) return ['[SmartArt]', ...diagramLines(file, targetOf(first('relIds'), 'r:dm'))];

  const description = oneLine(
    attributeOf(identityOf(shape), 'descr') || attributeOf(identityOf(shape), 'title'),
  );
  const kinds: [unknown, string][] = [
    [first('videoFile') ?? first('quickTimeFile'), 'Video, left out'],
    [first('audioFile') ?? first('wavAudioFile'), 'Sound, left out'],
    [first('oleObj'), `Embedded ${oneLine(attributeOf(first('oleObj'), 'progId')) || 'object'}, left out`],
    [shape.localName === 'contentPart', 'Handwriting, left out'],
    [
      shape.localName === 'graphicFrame',
      `Object "${oneLine(attributeOf(identityOf(shape), 'name'))}", left out`,
    ],
    [!description, 'Picture with no description'],
  ];
  return [`[${kinds.find(([isSo]) => isSo)?.[1] ?? 'Picture'}${description && `: ${description}`}]`];
}

function diagramLines(file: OfficeFile, part: string): string[] {
  if (!file.has(part)) return ['[Its text is missing from the file]'];

  const points = childrenOf(childOf(file.xml(part), 'ptLst'), 'pt');
  const unread = new Map(points.map((point) => [attributeOf(point, 'modelId'), point]));
  const links = childrenOf(childOf(file.xml(part), 'cxnLst'), 'cxn')
    .filter((link) => (attributeOf(link, 'type') ?? 'parOf') === 'parOf')
    .map((link) => ['srcId', 'destId', 'srcOrd'].map((name) => attributeOf(link, name)))
    .sort((one, other) => Number(one[2]) - Number(other[2]));

  const linesOf = (id: string | undefined, depth: number): string[] => {
    const text = plainText(unread.get(id));
    if (depth > MAX_DEPTH || !unread.delete(id)) return [];

    const below = links
      .filter(([from]) => from === id)
      .flatMap(([, to]) => linesOf(to, depth + Number(text !== '')));
    return text ? [`${'  '.repeat(depth)}- ${text}`, ...below] : below;
  };
  const roots = points.filter((point) => attributeOf(point, 'type') === 'doc');
  return [...roots, ...points].flatMap((point) => linesOf(attributeOf(point, 'modelId'), 0));
}

/** Nothing, unless it joins two shapes that have text. */
export function connectorLine(
  connector: Element,
  texts: Map<string | undefined, string>,
): string | undefined {
  const [start, end] = ['stCxn', 'endCxn'].map((name) =>
    texts.get(attributeOf(descendantsOf(connector, name)[0], 'id')),
  );
  const [isBack, isForth] = ['headEnd', 'tailEnd'].map(
    (name) => (attributeOf(childOf(connector, 'spPr', 'ln', name), 'type') ?? 'none') !== 'none',
  );
  if (!start || !end) return undefined;

  if (isBack === isForth) return `[Line between "${start}" and "${end}"]`;
  return isForth ? `[Arrow from "${start}" to "${end}"]` : `[Arrow from "${end}" to "${start}"]`;
}

/** Both the old comments and the threads of newer versions. */
export function commentLines(file: OfficeFile, slide: string): string[] {
  const lists = ['commentAuthors', 'authors'].flatMap((kind) => file.related(file.mainPart, kind) ?? []);
  const authors = lists.flatMap((part) => childrenOf(file.xml(part)));

  const lineOf = (comment: Element, kind: string): string => {
    const author = authors.find((each) => attributeOf(each, 'id') === attributeOf(comment, 'authorId'));
    const text = oneLine(childOf(comment, 'text')?.textContent) || plainText(childOf(comment, 'txBody'));
    const status = attributeOf(comment, 'status') === 'resolved' ? ', resolved' : '';
    return `[${kind} by ${oneLine(attributeOf(author, 'name')) || 'someone'}${status}: ${text}]`;
  };
  return file
    .relations(slide)
    .filter(({ kind, target }) => kind === 'comments' && file.has(target))
    .flatMap(({ target }) => childrenOf(file.xml(target), 'cm'))
    .flatMap((comment) => [
      lineOf(comment, 'Comment'),
      ...descendantsOf(comment, 'reply').map((reply) => lineOf(reply, 'Reply')),
    ]);
}

/** Text that the layout or the master puts on the slide, such as "Confidential". */
export function backdropLines(file: OfficeFile, slide: string): string[] {
  const shows = (part: string): boolean =>
    attributeOf(file.xml(part), 'showMasterSp') === undefined || isOn(file.xml(part), 'showMasterSp');
  const layout = shows(slide) ? file.related(slide, 'slideLayout') : undefined;
  const master = layout && shows(layout) ? file.related(layout, 'slideMaster') : undefined;

  const texts = [master, layout].flatMap((part) =>
    shapesOf(file, part)
      .filter((shape) => !typeOf(shape))
      .map(plainText),
  );
  return texts.filter(Boolean).map((text) => `[From the layout: ${text}]`);
}
