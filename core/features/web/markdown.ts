import { setImmediate as breathe } from 'node:timers/promises';
import Turndown from 'turndown';
import { oneLine } from '../../workspace/bounded-text';
import { pageContent, type Token } from './page-content';

/** The converter cannot be interrupted, so it gets a piece at a time: cut after a block, or else anywhere. */
const PIECE = { wanted: 8000, most: 24_000 };

const ENDS_BLOCK = /^(p|pre|ul|ol|table|blockquote)$/;
const VOID = /^(br|hr|img)$/;
const MAX_SPAN = 50;

/** A page as Markdown, with absolute links. */
export async function markdownOf(html: string, url: string, signal: AbortSignal): Promise<string> {
  const { title, tokens } = await pageContent(html, url, signal);
  const converter = makeConverter();
  const parts = title ? [`Title: ${title}`] : [];

  for (const piece of piecesOf(tokens)) {
    parts.push(converter.turndown(piece));
    await breathe(undefined, { signal });
  }
  return parts.filter(Boolean).join('\n\n');
}

/** Each piece is whole HTML: what is open at a cut is opened again in the next. */
function* piecesOf(tokens: Token[]): Iterable<string> {
  const open: { name: string; tag: string }[] = [];
  let start = '';
  let piece = '';

  for (const token of tokens) {
    const isInCode = open.some(({ name }) => name === 'pre');
    const html = htmlOf(token, isInCode);
    piece += html;

    if (token.kind === 'open' && !VOID.test(token.name)) open.push({ name: token.name, tag: html });
    if (token.kind === 'close' && !VOID.test(token.name)) open.pop();

    const isBetweenBlocks =
      open.length === 0 &&
      (token.kind === 'break' || (token.kind === 'close' && ENDS_BLOCK.test(token.name)));
    const isBetweenRows = token.kind === 'close' && /^(tr|li)$/.test(token.name);
    let room = isBetweenRows ? PIECE.most - PIECE.wanted : PIECE.most;
    if (isBetweenBlocks) room = PIECE.wanted;
    if (piece.length < room) continue;

    yield start + piece;
    start = open.map(({ tag }) => tag).join('');
    piece = '';
  }
  yield start + piece;
}

function htmlOf(token: Token, isInCode: boolean): string {
  const escaped = (text: string): string =>
    text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('"', '&quot;');

  switch (token.kind) {
    case 'text':
      return escaped(token.text);
    case 'break':
      if (!isInCode) return '<div></div>';
      return token.isEnd ? '\n' : '';
    case 'close':
      return VOID.test(token.name) ? '' : `</${token.name}>`;
    case 'open': {
      const attributes = Object.entries(token.attributes).map(
        ([name, value]) => ` ${name}="${escaped(value)}"`,
      );
      return isInCode && token.name === 'br' ? '\n' : `<${token.name}${attributes.join('')}>`;
    }
  }
}

function makeConverter(): Turndown {
  const converter = new Turndown({ headingStyle: 'atx', bulletListMarker: '-', emDelimiter: '*' });
  const rule = (filter: Turndown.Filter, write: (content: string, element: Element) => string): void => {
    converter.addRule(String(filter), {
      filter,
      replacement: (content, node) => write(content, node),
    });
  };

  // A model reads this and nothing renders it, and `snake\_case` would be copied into code.
  converter.escape = (text) => text;

  rule('pre', (_, pre) => {
    const code = pre.textContent.trimEnd();
    const language = pre.getAttribute('lang') ?? pre.querySelector('code')?.getAttribute('lang') ?? '';
    const fence = code.includes('```') ? '~~~~' : '```';
    return `\n\n${fence}${language}\n${code}\n${fence}\n\n`;
  });
  rule('del', (content) => `~~${content}~~`);
  rule('a', (content, link) => {
    const [text, href] = [oneLine(content), link.getAttribute('href')];
    return href && text ? `[${text}](${href.replaceAll('(', '%28').replaceAll(')', '%29')})` : content;
  });

  rule('table', (content) => `\n\n${content}\n\n`);
  rule('tr', (content, row) => (isLayout(row) ? content : rowOf(content, row)));
  rule(['td', 'th'], (content, cell) =>
    isLayout(cell.parentElement ?? cell)
      ? `\n\n${content}\n\n`
      : ` ${oneLine(content).replaceAll('|', '\\|')} ${'|'.repeat(spanOf(cell))}`,
  );
  return converter;
}

const layouts = new WeakMap<Element, boolean>();

/** Old pages are laid out with tables, and what is in them would be ruined on one line. */
function isLayout(row: Element): boolean {
  const holdsBlocks = layouts.get(row) ?? Boolean(row.querySelector('table, pre, h1, h2, h3'));
  layouts.set(row, holdsBlocks);
  return holdsBlocks;
}

function rowOf(content: string, row: Element): string {
  if (row.previousElementSibling) return `\n|${content}`;

  const columns = Array.from(row.children).reduce((count, cell) => count + spanOf(cell), 0);
  return `\n|${content}\n|${' --- |'.repeat(columns)}`;
}

function spanOf(cell: Element): number {
  return Math.min(Math.max(Math.trunc(Number(cell.getAttribute('colspan'))) || 1, 1), MAX_SPAN);
}
