import MarkdownIt, { type Env } from 'markdown-it';
import { phrase, translate, type Language } from '../../resources/translations';
import { CELL_BREAK, OPENABLE } from '../markdown/dialect';
import { escapeHtml, parse } from '../markdown/html';
import { replaceMaths } from '../markdown/maths';
import type { ReplyHtml } from '../features/replies';
import type { Image } from '../model/protocol';
import type { ChatItem } from './chat';

/** How a conversation is written as a document. Whatever a model or a file said must stay inert in it. */
export interface Format {
  start(title: string, language: Language): string;
  speaker(name: string): string;
  userText(text: string): string;
  answer(markdown: string, replies: ReplyHtml): Promise<string> | string;
  /** `data` is base64, or missing where the file has gone. */
  image(image: Image, data: string | undefined): string;
  note(text: string, subject?: string): string;
  end(replies: ReplyHtml): Promise<string> | string;
}

const POLICY =
  "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; base-uri 'none'; form-action 'none'";
const STYLE = `
:root { color-scheme: light dark; --soft: #8882; }
body { max-width: 780px; margin: 40px auto; padding: 0 20px; font: 15px/1.6 system-ui, sans-serif; overflow-wrap: anywhere; }
body > h1 { font-size: 22px; }
body > h2 { margin: 28px 0 6px; font-size: 13px; opacity: 0.7; }
.user { margin: 0; padding: 8px 14px; border-radius: 12px; background: var(--soft); white-space: pre-wrap; }
.note { margin: 4px 0; font-size: 13px; opacity: 0.7; }
code { font: 0.9em ui-monospace, Menlo, Consolas, monospace; }
pre { padding: 12px; overflow-x: auto; border-radius: 8px; background: var(--soft); }
blockquote { margin-left: 0; padding-left: 14px; border-left: 3px solid var(--soft); }
table { border-collapse: collapse; }
th, td { padding: 4px 10px; border: 1px solid #8885; }
img { max-width: 100%; max-height: 360px; }
.reply { overflow-x: auto; }
.reply img { max-height: 80vh; object-fit: contain; }
.paper { border-radius: 8px; background: #fff; }
figure { margin: 16px 0; }
summary { font-size: 13px; opacity: 0.7; cursor: pointer; }
ul > li:has(> .task, > p > .task) { list-style: none; }
.footnote { display: flex; gap: 6px; font-size: 13px; }
.footnote > p { margin: 0; }`;

const html: Format = {
  start: (title, language) => `<!doctype html>
<html lang="${language}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta http-equiv="x-dns-prefetch-control" content="off">
<meta name="referrer" content="no-referrer">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeHtml(title)}</title>
<style>${STYLE}</style>
</head>
<body>
<h1>${escapeHtml(title)}</h1>\n`,
  speaker: (name) => `<h2>${escapeHtml(name)}</h2>\n`,
  userText: (text) => `<p class="user">${escapeHtml(text)}</p>\n`,
  answer: async (text, replies) => `<div class="reply">${await replies.of(text)}</div>\n`,
  image: ({ name, mediaType }, data) =>
    data
      ? `<p><img alt="${escapeHtml(name)}" src="data:${escapeHtml(mediaType)};base64,${data}"></p>\n`
      : html.note('', name),
  note: (text, subject) =>
    `<p class="note">${escapeHtml(text)}${subject ? ` <code>${escapeHtml(subject)}</code>` : ''}</p>\n`,
  end: async (replies) => `${await replies.styles()}</body>\n</html>\n`,
};

/** Reads Markdown as the most trusting viewer would. */
const trusting = new MarkdownIt({ html: true });
trusting.validateLink = () => true;

const markdown: Format = {
  start: (title) => `# ${escapeMarkdown(title)}\n\n`,
  speaker: (name) => `## ${name}\n\n`,
  userText: (text) => `${madeInert(text)}\n\n`,
  answer: (text) => markdown.userText(text),
  image: ({ name }) => markdown.note('', name),
  note(text, subject) {
    const line = subject?.replace(/\s+/g, ' ');
    const code = line ? ` ${ticksFor(line, 1)} ${line} ${ticksFor(line, 1)}` : '';
    return `> ${escapeMarkdown(text)}${code}\n\n`;
  },
  end: () => '',
};

export const FORMATS = { html, markdown };

/** What a row that is no message says: a text, and perhaps a path or command. */
export function noteOf(item: ChatItem, language: Language): [text: string, subject?: string] | undefined {
  if (item.kind === 'warning' || item.kind === 'imported') return [translate(language, item.message)];
  if (item.kind === 'end') return item.problem && [translate(language, item.problem.message)];
  if (item.kind === 'command') return [translate(language, phrase('terminal.youRan')), item.command];
  if (item.kind !== 'call') return undefined;

  const label = translate(language, item.card.label);
  const status = translate(language, phrase(`status.${item.status}`));
  return [item.status === 'ok' ? label : `${label} (${status})`, item.card.subject];
}

/** A code span or an escape, which stay. Then the start of a tag, an image, a link's definition or an odd link's address. */
const LIVE_MARK =
  /(`+).*?\1|\\.|(<(?!https?:[^\s<>]*>|br\s*\/?>|\s)|!(?=\[)|(?<=^ {0,3})\[(?=[^\]]*\]:)(?!\^[^\]]*\]: *\S+ +[^\s"'(])|(?<=\])\((?!https?:|mailto:))/gi;

/** Escapes what a viewer would act on. The text becomes a code block only if that is not enough. */
function madeInert(text: string): string {
  if (isInert(text)) return text.trimEnd();

  const blocks = parse(text).filter(({ type }) => /^(fence|code_block|maths_block)$/.test(type));
  const isIn = (type: RegExp, line: number): boolean =>
    blocks.some((block) => type.test(block.type) && block.map && block.map[0] <= line && line < block.map[1]);
  const escaped = text
    .split(/\r\n?|\n/)
    .map((line, index) => {
      if (isIn(/^(fence|code_block)$/, index)) return line;
      if (isIn(/^maths_block$/, index)) return spaced(line);
      return replaceMaths(line, spaced).replace(LIVE_MARK, (whole, _ticks, mark?: string) =>
        mark ? `\\${mark}` : whole,
      );
    })
    .join('\n');
  return isInert(escaped) ? escaped.trimEnd() : fenced(text);
}

/** A backslash would change a formula, and a space does not. */
function spaced(tex: string): string {
  return tex.replace(/<(?=\S)|!(?=\[)|\](?=\()/g, '$& ');
}

/** No HTML, image or odd link, and nothing that reaches into the next message: an open fence, or a link's definition. */
function isInert(text: string): boolean {
  const env: Env = {};
  const blocks = trusting.parse(`${text}\n\n# End`, env);
  const isLive = blocks
    .flatMap((block) => block.children ?? [block])
    .some(
      (token) =>
        (token.type.startsWith('html_') && token.content.replace(CELL_BREAK, '') !== '') ||
        token.type === 'image' ||
        (token.type === 'link_open' && !OPENABLE.test(String(token.attrGet('href')))),
    );
  return !isLive && !env.references && blocks.at(-1)?.type === 'heading_close';
}

function fenced(text: string): string {
  const fence = ticksFor(text, 3);
  return `${fence}text\n${text.trimEnd()}\n${fence}`;
}

function ticksFor(text: string, least: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return '`'.repeat(Math.max(least, longest + 1));
}

function escapeMarkdown(text: string): string {
  return text.replace(/\s+/g, ' ').replace(/[\\`*_[\]<>&#~]/g, '\\$&');
}
