import { imageSize } from 'image-size';
import { DocumentError } from '../../document-error';
import type { Draft } from '../../format-module';
import { escapeXml } from '../../office/xml';
import { outlineOf, type Block, type Run } from '../../outline';
import { chartFigure } from './chart-figure';
import { designOf, PLAIN_DESIGN, type Design, type Paper } from './design';
import { styleSheet } from './style-sheet';

/** What a browser prints. The page holds its pictures, and needs no script and no network. */
export interface Printable {
  html: string;
  title: string;
  /** In the form that Chromium takes. */
  footer: string;
  paper: Paper;
}

const POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";
const PICTURE_TYPES: Record<string, string> = {
  png: 'png',
  jpg: 'jpeg',
  gif: 'gif',
  webp: 'webp',
  bmp: 'bmp',
  svg: 'svg+xml',
};

/** A table with more is set in smaller type. */
const MAX_ROOMY_COLUMNS = 7;
/** A date, or four Chinese characters, is kept on one line. */
const MAX_UNBROKEN_BYTES = 12;
const NUMBER = /^[(+−-]?[$€£¥]?\s?-?\d[\d.,\s]*[%)$€£¥kKM]?$/;

type Setting = Pick<Draft, 'images'> & Pick<Design, 'accents'>;

export async function printableOf({ content, images, style }: Draft): Promise<Printable> {
  const design = style ? await designOf(style) : PLAIN_DESIGN;
  const blocks = outlineOf(content);
  const heading = blocks.find((block) => block.kind === 'heading');
  const title = plainText(heading?.runs ?? []);
  const { left, right } = design.paper.margins;
  // An old Chromium scales the footer's inches.
  const share = (inches: number): string => `${(inches / design.paper.width) * 100}%`;

  const html = `<!doctype html><html lang="${languageOf(content)}"><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}"><title>${escapeXml(title)}</title>
<style>${styleSheet(design)}</style><body>${blocksHtml(blocks, { images, accents: design.accents })}</body></html>`;

  const footer = `<div lang="${languageOf(content)}" style="display: flex; gap: 2em; width: 100%; margin: 0 ${share(right)} 0.1in ${share(left)}; font: 8pt Arial, sans-serif; color: #6b7280; white-space: nowrap">
<span style="flex: 1; overflow: hidden; text-overflow: ellipsis">${escapeXml(title)}</span><span><span class="pageNumber"></span> / <span class="totalPages"></span></span></div>`;
  return { html, title, footer, paper: design.paper };
}

/** It decides which country's form of a Chinese character is drawn. */
function languageOf(text: string): string {
  if (/\p{Script=Hiragana}/u.test(text)) return 'ja';
  if (/\p{Script=Hangul}/u.test(text)) return 'ko';
  return /\p{Script=Han}/u.test(text) ? 'zh' : '';
}

function plainText(runs: Run[]): string {
  return runs.map(({ text }) => text).join('');
}

function blocksHtml(blocks: Block[], setting: Setting): string {
  return blocks.map((block) => blockHtml(block, setting)).join('\n');
}

function blockHtml(block: Block, setting: Setting): string {
  switch (block.kind) {
    case 'heading':
      return `<h${block.level} dir="auto">${runsHtml(block.runs, setting)}</h${block.level}>`;
    case 'paragraph': {
      const [first, second] = block.runs;
      if (!first?.image || second) return `<p dir="auto">${runsHtml(block.runs, setting)}</p>`;
      return `<figure>${runsHtml(block.runs, setting)}<figcaption>${escapeXml(first.text)}</figcaption></figure>`;
    }
    case 'list': {
      const items = block.items.map((item) => `<li>${blocksHtml(item, setting)}</li>`).join('');
      return block.start === undefined ? `<ul>${items}</ul>` : `<ol start="${block.start}">${items}</ol>`;
    }
    case 'quote':
      return `<blockquote>${blocksHtml(block.blocks, setting)}</blockquote>`;
    case 'code':
      return `<pre>${escapeXml(block.text)}</pre>`;
    case 'table':
      return tableHtml(block, setting);
    case 'chart':
      return chartFigure(block.chart, setting.accents);
    case 'rule':
      return '<hr>';
  }
}

function tableHtml(
  { alignments, rows: [header = [], ...body] }: Block & { kind: 'table' },
  setting: Setting,
): string {
  const attributes = header.map((_, column) => {
    const texts = body.map((row) => plainText(row[column] ?? [])).filter((text) => /[\p{L}\d]/u.test(text));
    const isNumeric = column > 0 && texts.length > 0 && texts.every((text) => NUMBER.test(text));
    const isShort =
      header.length <= MAX_ROOMY_COLUMNS &&
      texts.every((text) => Buffer.byteLength(text) <= MAX_UNBROKEN_BYTES);
    const style = ` style="text-align: ${alignments[column] ?? (isNumeric ? 'right' : 'left')}"`;
    return { th: style, td: isNumeric || isShort ? `${style} class="short"` : style };
  });
  const rowHtml = (row: Run[][], tag: 'th' | 'td'): string =>
    `<tr>${row.map((runs, column) => `<${tag}${attributes[column]?.[tag] ?? ''}>${runsHtml(runs, setting)}</${tag}>`).join('')}</tr>`;

  const kind = header.length > MAX_ROOMY_COLUMNS ? ' class="wide"' : '';
  return `<table${kind}><thead>${rowHtml(header, 'th')}</thead>${body.map((row) => rowHtml(row, 'td')).join('')}</table>`;
}

function runsHtml(runs: Run[], { images }: Setting): string {
  const runHtml = ({ text, image, link, isBold, isItalic, isStruck, isCode }: Run): string => {
    let html = image
      ? `<img alt="${escapeXml(text)}" src="${dataAddress(image, images)}">`
      : escapeXml(text).replaceAll('\n', '<br>');

    for (const [tag, isSet] of Object.entries({ code: isCode, b: isBold, i: isItalic, s: isStruck }))
      if (isSet) html = `<${tag}>${html}</${tag}>`;
    return link && /^(https?|mailto|tel):/i.test(link) ? `<a href="${escapeXml(link)}">${html}</a>` : html;
  };
  return runs.map(runHtml).join('');
}

function dataAddress(name: string, images: Draft['images']): string {
  const bytes = images.get(name) ?? Buffer.alloc(0);
  try {
    const type = PICTURE_TYPES[imageSize(bytes).type ?? ''];
    if (type) return `data:image/${type};base64,${bytes.toString('base64')}`;
  } catch {
    // Reported below, with the formats that would do.
  }
  throw new DocumentError(`was not written, because ${name} is not a PNG, JPEG, GIF, WebP or SVG picture.`);
}
