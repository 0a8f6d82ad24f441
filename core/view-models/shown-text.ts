import type { Token } from 'markdown-it';
import { createParser } from '../markdown/dialect';
import { sourceOf } from '../markdown/maths';

const parser = createParser();

/** The words that Markdown puts on the screen, without its marks or its links' addresses. Maths is its source. */
export function shownText(markdown: string): string {
  return parser.parse(markdown, {}).map(textOf).join('\n');
}

function textOf(token: Token): string {
  const { type, content, children } = token;
  if (type.endsWith('break')) return '\n';
  if (type === 'maths' || type === 'maths_block') return sourceOf(token);
  return children ? children.map(textOf).join('') : content;
}
