import type { Token } from 'markdown-it';
import { createParser, OPENABLE } from './dialect';
import { sourceOf } from './maths';

const parser = createParser();
const { rules } = parser.renderer;
export const { escapeHtml } = parser.utils;

Object.assign(rules, {
  drawn: own(({ content }) => content),
  maths: own((token) => escapeHtml(sourceOf(token))),
  maths_block: own((token) => `<p>${escapeHtml(sourceOf(token)).replaceAll('\n', '<br>')}</p>\n`),
  maths_start: own(() => ''),
  task: own(({ info }) => `<span class="task">${info ? '☑' : '☐'} </span>`),
  note_mark: own(({ content }) => `<sup>${escapeHtml(content)}</sup>`),
  note_open: own(({ info }) => `<div class="footnote"><sup>${escapeHtml(info)}</sup>`),
  note_close: own(() => '</div>\n'),

  // An image is a link, so nothing is fetched without a click.
  image: own((token) => {
    const source = String(token.attrGet('src'));
    const label = escapeHtml(token.content || source);
    return OPENABLE.test(source) ? `<a href="${escapeHtml(source)}">${label}</a>` : label;
  }),
});

function own(write: (token: Token) => string): (tokens: Token[], index: number) => string {
  return (tokens, index) => (tokens[index] ? write(tokens[index]) : '');
}

export function parse(markdown: string): Token[] {
  const tokens = parser.parse(markdown, {});

  // The clipboard parses what it is given under the window's content policy, which refuses a style attribute.
  for (const cell of tokens) {
    const side = /text-align:(\w+)/.exec(String(cell.attrGet('style')))?.[1];
    if (side) cell.attrs = [['align', side]];
  }

  // A link to a file leads nowhere outside Cairn.
  for (const { children } of tokens) {
    let isDead = false;
    for (const token of children ?? []) {
      if (token.type === 'link_open') isDead = !OPENABLE.test(String(token.attrGet('href')));
      if (token.type.startsWith('link_')) token.hidden = isDead;
    }
  }
  return tokens;
}

/** HTML that runs and loads nothing. Maths and diagrams are their source, unless they have been given to `draw`. */
export function htmlOf(tokens: Token[]): string {
  return parser.renderer.render(tokens, parser.options, {});
}

/** Puts HTML, which the caller vouches for, in a token's place. */
export function draw(token: Token, html: string): void {
  Object.assign(token, { type: 'drawn', content: html });
}
