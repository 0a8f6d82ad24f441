import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { posix, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { BrowserContext, Route } from 'playwright-core';
import { isInside } from '../../files/real-path';
import { resolvePath, ToolError, type ToolContext } from '../../tools/tool';
import { answerFromFolder, findInSite } from '../../workspace/folder-site';

const READING = ['GET', 'HEAD', 'OPTIONS'];

/** No other site's page may embed a file, or learn the address from a referrer. A WebSocket would send unseen. */
const HEADERS = {
  'content-security-policy': 'connect-src http: https: data: blob:',
  'cross-origin-resource-policy': 'same-origin',
  'x-frame-options': 'sameorigin',
  'referrer-policy': 'same-origin',
  'cache-control': 'no-store',
};

/** The file that `open` means, and the query or fragment after it, unless it means a web address. */
export function fileNamed(given: string, workspace: string): { path: string; rest: string } | undefined {
  const [, name = '', rest = ''] = /^([^?#]*)([^]*)$/.exec(given) ?? [];
  const isUrl = /^file:\/\/(localhost)?\//i.test(name);
  const path = isUrl ? fileURLToPath(name) : resolvePath(workspace, name);

  const looksLikePath = /^([/\\.~]|[a-z]:[/\\]|[^.:]+\.(html?|svg)$)/i.test(name);
  if (!isUrl && !looksLikePath && !(/\.(html?|svg)$/i.test(name) && existsSync(path))) return undefined;
  if (!isInside(workspace, path))
    throw new ToolError(`${path} is outside the folder. The browser opens only the folder's files.`);
  return { path, rest };
}

/** Serves the session's folder to its browser as a site, with the files that the agent may read unasked. */
export class FolderPages {
  /** Nobody can guess it, and a browser takes any name under `localhost` for a secure one. */
  private origin = '';
  /** The folder of the page that was opened last, as a URL has it. */
  private base = '/';
  private context: Pick<ToolContext, 'workspace' | 'mayRead'> | undefined;

  constructor(private readonly browser: BrowserContext) {}

  async addressOf({ path, rest }: { path: string; rest: string }, context: ToolContext): Promise<string> {
    if (!existsSync(path)) throw new ToolError(`${path} does not exist.`);
    this.context = context;

    if (!this.origin) {
      this.origin = `http://${randomUUID()}.localhost`;
      await this.browser.route('**/*', (route) => this.answer(route).catch(() => {}));
    }
    const parts = relative(context.workspace, path).split(sep).map(encodeURIComponent);
    this.base = posix.dirname(`/${parts.join('/')}`);
    return `${this.origin}/${parts.join('/')}${rest}`;
  }

  has(url: string): boolean {
    return this.origin !== '' && url.startsWith(`${this.origin}/`);
  }

  /** Writes the site's addresses as paths in the folder, which is how the model knows them. */
  asPaths(text: string): string {
    return this.origin ? text.replaceAll(this.origin, '.') : text;
  }

  private async answer(route: Route): Promise<void> {
    if (!this.context) return;
    const { workspace, mayRead } = this.context;
    const request = route.request();
    const isReading = READING.includes(request.method());

    if (!this.has(request.url())) {
      // A folder's page is used without a question, so it may not change anything elsewhere.
      const { origin = '' } = request.headers();
      const isOfOtherSite = origin.startsWith('http') && origin !== this.origin;
      return isReading || isOfOtherSite ? route.fallback() : route.abort('blockedbyclient');
    }
    if (!isReading) return route.fulfill({ status: 405 });

    const { status, type, body } = await findInSite(this.base, new URL(request.url()).pathname, (path) =>
      answerFromFolder(workspace, path, mayRead),
    );
    await route.fulfill({ status, contentType: type, headers: HEADERS, body });
  }
}
