import type { Chart } from '../../chart';
import { DocumentError } from '../../document-error';
import { outlineOf, type Block, type Run } from '../../outline';

/** A master has styles for five levels. */
const DEEPEST_LEVEL = 4;

/** Outside a fence. Markdown would take such a line for more of the list or the table above it. */
const DIRECTIVE = /^(```|~~~)[^]*?^\1|^(\**Notes\**[:：].*)|^(Layout[:：].*)/gm;
const NOTES = /^Notes[:：]\s*/;
const LAYOUT = /^Layout[:：]\s*(.+)$/;

export interface Paragraph {
  runs: Run[];
  level: number;
  /** A bullet, or the item's number. */
  marker?: 'bullet' | number;
  style?: 'heading' | 'quote' | 'code';
  /** With no gap above it. */
  isTight?: boolean;
}

/** What continues from another slide keeps the size that it had there. */
interface Continuable {
  largest?: number;
}

export type Text = Continuable & { kind: 'text'; paragraphs: Paragraph[] };
export type Table = Continuable & Extract<Block, { kind: 'table' }>;
export type Figure =
  | { kind: 'chart'; chart: Chart }
  | { kind: 'picture'; address: string; description: string };
export type Content = Text | Table | Figure;

/** One slide as the Markdown has it. What does not fit will continue on further slides. */
export interface SlideDraft {
  title: Run[];
  /** Of the title's heading. */
  level?: number;
  layout?: string;
  contents: Content[];
  notes: Paragraph[];
}

export function notWritten(reason: string): DocumentError {
  return new DocumentError(`was not written, because ${reason}`);
}

export function textOf(runs: Run[]): string {
  return runs.map(({ text }) => text).join('');
}

/** In Markdown that has no `---`, a heading starts a slide if it is at `topLevel` or above, or no lower than the title. */
export function draftsOf(markdown: string, topLevel: number): SlideDraft[] {
  const blocks = outlineOf(
    markdown.replace(DIRECTIVE, (whole, _fence, notes, layout) => {
      if (notes) return `\n${whole}`;
      return layout ? `\n${whole}\n` : whole;
    }),
  );
  const hasRules = blocks.some(({ kind }) => kind === 'rule');

  const groups: Block[][] = [[]];
  for (const block of blocks) {
    const title = groups.at(-1)?.find((each) => each.kind === 'heading');
    const isNext =
      !hasRules && title && block.kind === 'heading' && block.level <= Math.max(title.level, topLevel);
    if (block.kind === 'rule' || isNext) groups.push([]);
    if (block.kind !== 'rule') groups.at(-1)?.push(block);
  }
  return groups.filter((group) => group.length > 0).map(draftOf);
}

export function notesOf(markdown: string): Paragraph[] {
  return outlineOf(markdown.replace(NOTES, ''))
    .flatMap((block) => contentsOf(block))
    .flatMap((content) => {
      if (content.kind !== 'text') throw notWritten(`notes hold only text, and no ${content.kind}.`);
      return content.paragraphs;
    });
}

function draftOf(blocks: Block[]): SlideDraft {
  const draft: SlideDraft = { title: [], contents: [], notes: [] };
  let isInNotes = false;

  for (const block of blocks) {
    const text = block.kind === 'paragraph' ? textOf(block.runs) : '';
    const [layout, label] = [LAYOUT.exec(text)?.[1], NOTES.exec(text)?.[0]];

    if (layout) draft.layout = layout.trim();
    else if (label && block.kind === 'paragraph') {
      if (text !== label) draft.notes.push({ runs: sliceRuns(block.runs, label.length), level: 0 });
      // Notes that come before the slide's own content end with their paragraph.
      isInNotes = text === label || draft.contents.length > 0;
    } else if (block.kind === 'heading' && !draft.level) {
      draft.title = block.runs.filter(({ image }) => !image);
      draft.level = block.level;
      draft.contents.push(...picturesIn(block.runs));
    } else {
      isInNotes &&= block.kind !== 'heading';
      for (const content of contentsOf(block)) {
        const last = draft.contents.at(-1);
        if (content.kind === 'text' && isInNotes) draft.notes.push(...content.paragraphs);
        else if (content.kind === 'text' && last?.kind === 'text')
          last.paragraphs.push(...content.paragraphs);
        else draft.contents.push(content);
      }
    }
  }
  return draft;
}

function contentsOf(block: Block, look: Omit<Paragraph, 'runs'> = { level: 0 }): Content[] {
  switch (block.kind) {
    case 'heading':
      return paragraphOf(block.runs, { ...look, style: 'heading' });
    case 'paragraph':
      return paragraphOf(block.runs, look);
    case 'quote':
      return block.blocks.flatMap((each) => contentsOf(each, { ...look, style: 'quote' }));
    case 'code': {
      const lineOf = (text: string, index: number): Paragraph => ({
        isTight: index > 0,
        runs: [{ text, isCode: true }],
        level: look.level,
        style: 'code',
      });
      return [{ kind: 'text', paragraphs: block.text.split('\n').map(lineOf) }];
    }
    case 'list':
      return block.items.flatMap(([first, ...rest], index) => {
        const marker = block.start === undefined ? 'bullet' : block.start + index;
        const deeper = { level: Math.min(look.level + 1, DEEPEST_LEVEL) };
        return [
          ...(first ? contentsOf(first, { ...look, marker }) : []),
          ...rest.flatMap((each) => contentsOf(each, deeper)),
        ];
      });
    case 'table':
      if (picturesIn(block.rows.flat(2)).length > 0)
        throw notWritten(
          'a table on a slide cannot hold a picture. Put the picture in a paragraph of its own.',
        );
      return [block];
    case 'chart':
      return [block];
    case 'rule':
      return [];
  }
}

function paragraphOf(all: Run[], look: Omit<Paragraph, 'runs'>): Content[] {
  const words = all.filter(({ image }) => !image);
  const text = textOf(words);
  if (!text.trim()) return picturesIn(all);

  const runs = sliceRuns(words, text.length - text.trimStart().length, text.trimEnd().length);
  return [{ kind: 'text', paragraphs: [{ ...look, runs }] }, ...picturesIn(all)];
}

function picturesIn(runs: Run[]): Figure[] {
  return runs.flatMap(({ image, text }) =>
    image ? { kind: 'picture', address: image, description: text } : [],
  );
}

export function sliceRuns(runs: Run[], start: number, end = Infinity): Run[] {
  let at = 0;
  return runs.flatMap((run) => {
    const text = run.text.slice(Math.max(start - at, 0), Math.max(end - at, 0));
    at += run.text.length;
    return text ? { ...run, text } : [];
  });
}
