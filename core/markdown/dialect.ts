import MarkdownIt, { type MarkdownIt as Parser, type StateCore, type StateInline } from 'markdown-it';
import footnotes from 'markdown-it-footnote';
import { maths } from './maths';

/** The links that open in another program. */
export const OPENABLE = /^(https?|mailto):/i;

export const CELL_BREAK = /<br\s*\/?>/i;

const TASK_MARK = /^\[([ xX])\]\s+/;
const NOTE_MARK = /\[\^([^\s\]]{1,40})\]/y;

/**
 * A parser for what a model writes, as the window, Copy and the exports read it. It takes no HTML. Beyond GitHub's
 * tables it has maths, a `task` token that starts a task list's item, and `note_mark` and `note_open` for footnotes.
 * Whoever draws a link or an image decides what its address may do.
 */
export function createParser(): Parser {
  const parser = new MarkdownIt({ html: false, linkify: true, breaks: true });

  // Otherwise `main.py` and `README.md` would become links to other people's domains.
  parser.linkify.set({ fuzzyLink: false });
  parser.validateLink = (address) => !/^\s*(javascript|vbscript|data):/i.test(address);

  parser.use(maths).use(cellBreaks).use(notes);
  parser.core.ruler.before('text_join', 'tasks', tasks);
  return parser;
}

/** A table's cell is one line of the text, so `<br>` is the only way to break it. */
export function cellBreaks(parser: Parser): void {
  parser.core.ruler.before('text_join', 'cell_breaks', ({ tokens, Token }) => {
    for (const [index, cell] of tokens.entries()) {
      if (!/^t[dh]_open$/.test(tokens[index - 1]?.type ?? '') || !CELL_BREAK.test(cell.content)) continue;

      cell.children = (cell.children ?? []).flatMap((child) => {
        if (child.type !== 'text') return [child];
        return child.content
          .split(CELL_BREAK)
          .flatMap((content) => [
            new Token('hardbreak', 'br', 0),
            Object.assign(new Token('text', '', 0), { content }),
          ])
          .slice(1);
      });
    }
  });
}

function tasks({ tokens, Token }: StateCore): void {
  for (const [index, { content, children }] of tokens.entries()) {
    const isFirst =
      tokens[index - 2]?.type === 'list_item_open' && tokens[index - 1]?.type === 'paragraph_open';
    const [first] = children ?? [];
    const [, mark] = (isFirst && TASK_MARK.exec(content)) || [];
    if (!mark || first?.type !== 'text') continue;

    first.content = first.content.replace(TASK_MARK, '');
    children?.unshift(Object.assign(new Token('task', '', 0), { info: mark === ' ' ? '' : 'done' }));
  }
}

/**
 * The plugin reads the notes. Here they stay where they were written, since it would drop one that nothing refers
 * to, and a numbered mark needs no note, so that it looks the same while its note has yet to arrive.
 */
function notes(parser: Parser): void {
  parser.use(footnotes).disable(['footnote_inline', 'footnote_ref', 'footnote_tail']);

  parser.core.ruler.after('block', 'notes', ({ tokens, env }) => {
    const opened = tokens.filter(({ type }) => type === 'footnote_reference_open');
    const labels = opened.map(({ meta }) => String(meta?.label));
    const isNamed = labels.every((label) => !/^\d+$/.test(label));

    const numbers = new Map(labels.map((label, index) => [label, isNamed ? String(index + 1) : label]));
    for (const [index, token] of opened.entries())
      Object.assign(token, { type: 'note_open', info: numbers.get(labels[index] ?? '') });
    for (const token of tokens) if (token.type === 'footnote_reference_close') token.type = 'note_close';
    env.noteNumbers = numbers;
  });
  parser.inline.ruler.after('link', 'note_mark', noteMark);
}

function noteMark(state: StateInline, isSilent: boolean): boolean {
  NOTE_MARK.lastIndex = state.pos;
  const [mark, label = ''] = NOTE_MARK.exec(state.src) ?? [];
  const known = (state.env.noteNumbers as Map<string, string> | undefined)?.get(label);
  const number = known ?? /^[1-9]\d{0,2}$/.exec(label)?.[0];
  if (!mark || !number || state.pos + mark.length > state.posMax) return false;

  if (!isSilent) state.push('note_mark', '', 0).content = number;
  state.pos += mark.length;
  return true;
}

/** What a fenced block is drawn as, if it is no code. */
export function drawingOf({
  info,
  content,
}: {
  info: string;
  content: string;
}): 'mermaid' | 'svg' | 'math' | undefined {
  const language = languageOf({ info }).toLowerCase();
  if (language === 'svg') return /<svg[\s>]|^\s*(<[^>]*)?$/.test(content) ? language : undefined;
  return language === 'mermaid' || language === 'math' ? language : undefined;
}

export function languageOf({ info }: { info: string }): string {
  return info.trim().split(/\s/)[0] ?? '';
}
