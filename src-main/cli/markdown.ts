import MarkdownIt from 'markdown-it';
import { cellBreaks } from '../../core/markdown/dialect';
import { maths, sourceOf } from '../../core/markdown/maths';
import { tableLines, type Alignment } from './markdown-table';
import { hang, inert, paint, screenSize, wrap } from './styled-text';
import { wantsColour, type Style } from './terminal';

// A link's definition can come after its use has been printed, so both stay as they were written.
const parser = new MarkdownIt({ html: false }).disable('reference').use(maths).use(cellBreaks);

type Token = ReturnType<typeof parser.parse>[number];

interface Branch {
  token: Token;
  children: Branch[];
}

const EMPHASES: Record<string, Style | undefined> = {
  strong_open: 'bold',
  em_open: 'italic',
  s_open: 'struck',
};

const MAX_RULE = 40;

/** Markdown as styled lines for a terminal. Only code is wider than `width`, so that it can be copied whole. */
export function markdownLines(text: string, width: number): string[] {
  return blockLines(treeOf(parser.parse(text, {})), width);
}

export function printMarkdown(text: string): void {
  process.stdout.write(`${markdownLines(text, screenSize().columns).join('\n')}\n`);
}

/** How much of a growing text is whole blocks that no more text can change. */
export function settledLength(text: string): number {
  // Half a line can pass for the start of a block, as the `2` of a list's next item does.
  const whole = text.slice(0, text.lastIndexOf('\n') + 1);
  const lastBlock = parser.parse(whole, {}).findLast(({ level, map }) => level === 0 && map);
  const lineEnd = [...whole.matchAll(/\r\n?|\n/g)][(lastBlock?.map?.[0] ?? 0) - 1];
  return lineEnd ? lineEnd.index + lineEnd[0].length : 0;
}

function treeOf(tokens: Token[]): Branch[] {
  const top: Branch[] = [];
  const open = [top];

  for (const token of tokens) {
    const branch = { token, children: treeOf(token.children ?? []) };
    if (token.nesting === -1) open.pop();
    else open.at(-1)?.push(branch);
    if (token.nesting === 1) open.push(branch.children);
  }
  return top;
}

function blockLines(blocks: Branch[], width: number, isTight = false): string[] {
  return blocks.flatMap((block, index) => [
    ...(index === 0 || isTight ? [] : ['']),
    ...linesOf(block, width),
  ]);
}

function linesOf(block: Branch, width: number): string[] {
  const { token, children } = block;

  switch (token.type) {
    case 'heading_open':
      return wrap(
        wantsColour ? paint(inline(children), 'bold') : `${token.markup} ${inline(children)}`,
        width,
      );
    case 'fence':
    case 'code_block':
      return paint(inert(token.content.replace(/\n$/, '')), 'cyan')
        .split('\n')
        .map((line) => line && `  ${line}`);
    case 'maths_block':
      return wrap(inert(sourceOf(token)), width);
    case 'blockquote_open':
      return blockLines(children, width - 2).map((line) => paint('│ ', 'dim') + line);
    case 'bullet_list_open':
    case 'ordered_list_open':
      return listLines(block, width);
    case 'hr':
      return [paint('─'.repeat(Math.max(1, Math.min(width, MAX_RULE))), 'dim')];
    case 'table_open': {
      const rows = children.flatMap((part) => part.children).map((row) => row.children);
      const cells = rows.map((row) => row.map((cell) => inline(cell.children)));
      return tableLines(cells, rows[0]?.map(alignmentOf) ?? [], width);
    }
    default:
      return wrap(inline(children), width);
  }
}

function listLines({ token, children: items }: Branch, width: number): string[] {
  const start = Number(token.attrGet('start') ?? 1);
  const digits = String(start + items.length - 1).length;
  const isTight = items.every(({ children }) =>
    children.every((child) => child.token.type !== 'paragraph_open' || child.token.hidden),
  );

  return items.flatMap(({ children }, index) => {
    const mark = token.tag === 'ol' ? `${String(start + index).padStart(digits)}. ` : '• ';
    const lines = blockLines(children, width - mark.length, isTight);
    return [...(index === 0 || isTight ? [] : ['']), ...hang(mark, lines.length > 0 ? lines : [''])];
  });
}

function alignmentOf({ token }: Branch): Alignment {
  const style = String(token.attrGet('style'));
  return (['right', 'center'] as const).find((side) => style.endsWith(side)) ?? 'left';
}

/** Text is made inert here, after parsing, because an entity such as `&#13;` is a control character only then. */
function inline(branches: Branch[]): string {
  return branches.map(spanOf).join('');
}

function spanOf({ token, children }: Branch): string {
  switch (token.type) {
    case 'text':
    case 'text_special':
      return inert(token.content);
    case 'maths':
      return inert(sourceOf(token));
    case 'code_inline':
      return wantsColour ? paint(inert(token.content), 'cyan') : `\`${inert(token.content)}\``;
    case 'softbreak':
    case 'hardbreak':
      return '\n';
    case 'link_open':
    case 'image': {
      const [label, url] = [inline(children), inert(String(token.attrGet('href') ?? token.attrGet('src')))];
      return label === url ? paint(url, 'underline') : `${label} (${paint(url, 'underline')})`;
    }
    default:
      // Without its line, struck text would say the opposite of what is meant.
      if (token.type === 's_open' && !wantsColour) return `~~${inline(children)}~~`;
      return paint(inline(children), EMPHASES[token.type]);
  }
}
