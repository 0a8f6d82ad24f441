import type { MarkdownIt, StateBlock, StateCore, StateInline } from 'markdown-it';

/**
 * Finds maths, so that Markdown leaves it alone. A `maths` or `maths_block` token has the TeX as its content, and
 * the opening delimiter as its markup. Its `info` is `open` if the end has yet to come.
 */

const CLOSERS: Record<string, string> = { $$: '$$', '\\[': '\\]', '\\(': '\\)', $: '$' };
const OPENER = /\$\$?|\\[[(]/y;

/** The search for a closing delimiter ends here, so that a text of nothing but openers is still parsed quickly. */
const MAX_SPAN = 10_000;

/** After a `$` that has gone this far without its end, more text will hardly make a formula. */
const MAX_UNFINISHED_DOLLAR = 120;

/** What `\[1\]` and `\[optional\]` hold: brackets that were only escaped. */
const PLAIN_WORDS = /^(\d[\d,\s-]*|[\p{L}\s]{2,}|\p{Script=Han})$/u;

/** What follows a sign that stands for a price class, as in `($$)` or `$, $$ or $$$`. No formula starts so. */
const AFTER_PRICE_CLASS = /^([)）、，。；：$]|[,;:.]\s|\*\*|\s[–—]\s)/;

/** Stands for a `|` in a formula while a table's rows are cut into cells. */
const KEPT_BAR = '\uFDD0';

interface Span {
  opener: string;
  tex: string;
  /** Missing if more text may yet close it. */
  end?: number;
}

export function maths(parser: MarkdownIt): void {
  parser.inline.ruler.before('escape', 'maths', inlineMaths);
  parser.block.ruler.before('table', 'maths_block', blockMaths, {
    alt: ['paragraph', 'reference', 'blockquote', 'list'],
  });
  parser.core.ruler.before('block', 'hide_bars', hideBars);
  parser.core.ruler.after('block', 'show_bars', showBars);
}

/** A formula as it was written. */
export function sourceOf({
  markup,
  content,
  info,
}: {
  markup: string;
  content: string;
  info: string;
}): string {
  return markup + content + (info === 'open' ? '' : CLOSERS[markup]);
}

export function isDisplayed({ markup }: { markup: string }): boolean {
  return markup === '$$' || markup === '\\[';
}

/** Rewrites each whole formula in a line. */
export function replaceMaths(line: string, replace: (source: string) => string): string {
  let [result, done] = ['', 0];

  for (const { index } of line.matchAll(/`[^`]*`|\\.|\$/g)) {
    const end = index < done ? undefined : spanAt(line, index, line.length)?.end;
    if (end === undefined) continue;

    result += line.slice(done, index) + replace(line.slice(index, end));
    done = end;
  }
  return result + line.slice(done);
}

function spanAt(text: string, start: number, limit: number): Span | undefined {
  OPENER.lastIndex = start;
  const [opener] = OPENER.exec(text) ?? [];
  const closer = CLOSERS[opener ?? ''];
  if (!opener || !closer) return undefined;

  const from = start + opener.length;
  const rest = text.slice(from, Math.min(limit, from + MAX_SPAN));
  const length = indexOfCloser(rest, closer);
  const tex = length === -1 ? rest : rest.slice(0, length);
  if (tex.includes('`') || (opener === '$' && !startsFormula(text[start - 1] ?? '', tex))) return undefined;
  if (opener === closer && AFTER_PRICE_CLASS.test(tex) && !tex.includes('\\')) return undefined;

  if (length === -1) {
    const isHopeless = rest.length >= (opener === '$' ? MAX_UNFINISHED_DOLLAR : MAX_SPAN);
    return isHopeless ? undefined : { opener, tex };
  }

  const end = from + length + closer.length;
  if (tex.trim() === '' || (opener === '$' && !endsFormula(tex, text.slice(end, end + 2)))) return undefined;
  if (opener === '$$' && text[end] === '$' && !/[\\^_=]/.test(tex)) return undefined;
  return opener === '\\[' && PLAIN_WORDS.test(tex) ? undefined : { opener, tex, end };
}

/** One that follows an odd number of backslashes is escaped. */
function indexOfCloser(text: string, closer: string): number {
  for (let at = text.indexOf(closer); at !== -1; at = text.indexOf(closer, at + 1)) {
    let slashes = 0;
    while (text[at - slashes - 1] === '\\') slashes++;
    if (slashes % 2 === 0) return at;
  }
  return -1;
}

/** Pandoc's rule is that no space follows. A sign after an amount, as in `5$`, starts nothing either. */
function startsFormula(before: string, tex: string): boolean {
  return !/^\s|\n/.test(tex) && (!/\d/.test(before) || /^[\\^_]/.test(tex));
}

/** Pandoc's rule is that no space comes before, and no digit after. The rest tells `$n$th` from `$HOME/$USER`. */
function endsFormula(tex: string, after: string): boolean {
  if (/\s$/.test(tex) || /^(\d|\{|[A-Z][A-Z_])/.test(after)) return false;

  // Chinese has no space before the sign that opens the next formula.
  if (/[\u3000-\u9FFF\uAC00-\uD7AF\uFF00-\uFFEF]$/.test(tex) && /^[\w\\(|]/.test(after)) return false;
  return !(/([/:=,;.>_(-]|(?<![\^_])[+*])$/.test(tex) && /^[\w(]/.test(after));
}

function inlineMaths(state: StateInline, isSilent: boolean): boolean {
  const { src, pos, posMax } = state;
  if (src[pos] !== '$' && src[pos] !== '\\') return false;
  const span = spanAt(src, pos, posMax);

  if (span?.end !== undefined) {
    if (!isSilent) Object.assign(state.push('maths', '', 0), { content: span.tex, markup: span.opener });
    state.pos = span.end;
    return true;
  }

  // An empty mark, after which a text that still grows holds the rest back. A price is no reason to wait.
  const isPrice = span?.opener === '$' && /^\d[\d,.]*[^\s\\^_]*\s+\p{L}{2}/u.test(span.tex);
  if (span && !isPrice && !isSilent) state.push('maths_start', '', 0);

  // The later ones of several signs start nothing by themselves.
  const [signs] = /^\${2,4}/.exec(src.slice(pos, Math.min(posMax, pos + 4))) ?? [];
  if (!signs) return false;
  if (!isSilent) state.pending += signs;
  state.pos += signs.length;
  return true;
}

/** A formula on lines of its own, any of which could otherwise pass for a list, a heading or a quote. */
function blockMaths(state: StateBlock, first: number, limit: number, isSilent: boolean): boolean {
  const { src, bMarks, tShift, eMarks, sCount, blkIndent } = state;
  const lineAt = (line: number): string => src.slice((bMarks[line] ?? 0) + (tShift[line] ?? 0), eMarks[line]);

  const markup = lineAt(first).slice(0, 2);
  const closer = CLOSERS[markup];
  if (!closer || !isDisplayed({ markup }) || (sCount[first] ?? 0) - blkIndent >= 4) return false;

  let content = '';
  let line = first;
  let at = -1;

  for (; line < limit && at === -1 && !state.isEmpty(line) && content.length < MAX_SPAN; line++) {
    const text = line === first ? lineAt(line).slice(2) : `\n${lineAt(line)}`;
    at = indexOfCloser(text, closer);
    if (text.includes('`') || (at !== -1 && text.slice(at + 2).trim() !== '')) return false;
    content += at === -1 ? text : text.slice(0, at);
  }

  // At the end of the text, what starts as TeX may still be arriving.
  const isOpen = at === -1;
  const mayGoOn = /^\s*(\n|$)|^.*[\\^_=]/.test(content) && /^\n?[ \t>]*$/.test(src.slice(eMarks[line - 1]));
  if (isOpen ? !mayGoOn : content.trim() === '') return false;
  if (isSilent) return true;

  Object.assign(state.push('maths_block', '', 0), {
    content,
    markup,
    info: isOpen ? 'open' : '',
    map: [first, line],
  });
  state.line = line;
  return true;
}

/** In `| $P(A|B)$ | … |`, only the bars with spaces around them part the cells. */
function hideBars(state: StateCore): void {
  state.src = state.src.replace(/^ *\| .*\$.*/gm, (row) =>
    replaceMaths(row, (source) => (source.includes(' | ') ? source : source.replaceAll('|', KEPT_BAR))),
  );
}

function showBars({ src, tokens }: StateCore): void {
  if (src.includes(KEPT_BAR))
    for (const token of tokens) token.content = token.content.replaceAll(KEPT_BAR, '|');
}
