import type { Token } from 'markdown-it';
import type { Services } from '../../agent/services';
import { timeSlicer } from '../../files/time-slicer';
import { drawingOf } from '../../markdown/dialect';
import { fileInAddress } from '../../markdown/file-names';
import { draw, escapeHtml, htmlOf, parse } from '../../markdown/html';
import { isDisplayed } from '../../markdown/maths';
import type { Session } from '../../session/session';
import { drawDiagram } from './diagrams';
import { imageOf } from './named-files';
import type { Picture } from './svg';

/** Writes a session's replies for a page that has no script and loads nothing, with their maths and pictures drawn. */
export class ReplyHtml {
  private hasMaths = false;

  constructor(
    private readonly services: Services,
    private readonly session: Session,
    /** The words on the fold that holds a diagram's source. */
    private readonly sourceLabel: string,
  ) {}

  async of(markdown: string): Promise<string> {
    const tokens = parse(markdown);
    const pauseIfDue = timeSlicer();

    for (const token of tokens.flatMap((each) => (each.type === 'inline' ? (each.children ?? []) : [each]))) {
      const html = await this.drawn(token);
      if (html) draw(token, html);
      await pauseIfDue();
    }
    return htmlOf(tokens);
  }

  /** What the replies so far need of the page. */
  async styles(): Promise<string> {
    return this.hasMaths ? `<style>${(await import('./maths-styles')).MATHS_STYLES}</style>\n` : '';
  }

  private async drawn(token: Token): Promise<string | undefined> {
    const { type, content, info } = token;
    if (type === 'maths' || (type === 'maths_block' && !info)) return this.maths(content, isDisplayed(token));

    if (type === 'image') {
      const file = fileInAddress(String(token.attrGet('src')));
      return (
        file && pictureHtml(content, (isDark) => imageOf(this.services, this.session, file.name, isDark))
      );
    }

    const kind = type === 'fence' ? drawingOf(token) : undefined;
    if (!kind || kind === 'math') return kind && this.maths(content, true);

    const picture = await pictureHtml(kind, (isDark) => drawDiagram(kind, content, isDark));
    const source = `<summary>${escapeHtml(this.sourceLabel)}</summary><pre><code>${escapeHtml(content)}</code></pre>`;
    return picture && `<figure>${picture}<details>${source}</details></figure>\n`;
  }

  private async maths(tex: string, isOwnLine: boolean): Promise<string | undefined> {
    const html = (await import('../../markdown/tex')).texToHtml(tex, isOwnLine);
    this.hasMaths ||= html !== undefined;
    return html;
  }
}

async function pictureHtml(
  label: string,
  pictureIn: (isDark: boolean) => Promise<Picture | undefined>,
): Promise<string | undefined> {
  const light = await pictureIn(false);
  if (!light) return undefined;

  const { url, width, needsPaper } = light;
  const dark = url.startsWith('data:image/svg') && !needsPaper && (await pictureIn(true));
  const other = dark ? `<source media="(prefers-color-scheme: dark)" srcset="${dark.url}">` : '';
  const paper = needsPaper ? ' class="paper"' : '';
  return `<picture>${other}<img alt="${escapeHtml(label)}" width="${width}"${paper} src="${url}"></picture>`;
}
