import type { IncomingMessage, ServerResponse } from 'node:http';
// oxlint-disable-next-line import/default -- `?raw` gives the file's text
import screenshot from 'modern-screenshot/dist/index.mjs?raw';
import picker from './in-page/picker.js?raw';
import reporter from './in-page/reporter.js?raw';

/** Cairn's own files lie here on every preview's origin. */
const OWN_FOLDER = '/.cairn-preview/';
const OWN_FILES = new Map(
  Object.entries({ reporter, picker, screenshot }).map(([name, code]) => [`${OWN_FOLDER}${name}.js`, code]),
);

/** With a preview's secret after it, this is where a frame starts. */
export const ENTRANCE = `${OWN_FOLDER}enter/`;

/** How far into a page its doctype is looked for. */
export const HEAD_BYTES = 16_384;
const OPENING = /^(?:\xEF\xBB\xBF)?(?:(?:\s|<!--(?:(?!-->)[^])*-->|<\?[^>]*>)*<!doctype[^>]*>)?/i;

const HTML = { 'content-type': 'text/html; charset=utf-8' };

/** What the window says of a page, in the user's language. All but the last two stand in the page's place. */
export type PageNote = 'missing' | 'refused' | 'notKept' | 'tooLarge' | 'down' | 'earlier' | 'later';

export function isNavigation({ headers }: IncomingMessage): boolean {
  return headers.accept?.startsWith('text/html') ?? false;
}

/** Puts our script first in a page, but after its doctype, which decides how it is laid out. */
export function withReporter(html: Buffer, note?: PageNote): Buffer {
  const start = html.toString('latin1', 0, HEAD_BYTES);
  const isUtf16 = /^(\xFF\xFE|\xFE\xFF)/.test(start);
  if (isUtf16) return html;

  const at = OPENING.exec(start)?.[0].length ?? 0;
  const tag = `<script src="${OWN_FOLDER}reporter.js"${note ? ` data-note="${note}"` : ''}></script>`;
  return Buffer.concat([html.subarray(0, at), Buffer.from(tag), html.subarray(at)]);
}

export function sendNote(response: ServerResponse, status: number, note: PageNote): void {
  response.writeHead(status, HTML).end(withReporter(Buffer.from('<!doctype html>'), note));
}

/** Tells the window that the preview can be reached, and goes on to the page that the fragment names. */
export function sendEntrance(response: ServerResponse, clearsStorage: boolean): void {
  const clear = `try { localStorage.clear(); sessionStorage.clear();
    for (const { name } of await indexedDB.databases()) indexedDB.deleteDatabase(name); } catch {}`;

  response.writeHead(200, { ...HTML, 'referrer-policy': 'no-referrer' })
    .end(`<!doctype html><script>(async () => {
    ${clearsStorage ? clear : ''}
    parent.postMessage({ type: 'entered' }, '*');
    location.replace(location.origin + '/' + location.hash.slice(2));
  })()</script>`);
}

export function sendOwnFile(url: string, response: ServerResponse): boolean {
  const code = OWN_FILES.get(url);
  if (code) response.writeHead(200, { 'content-type': 'text/javascript; charset=utf-8' }).end(code);
  return code !== undefined;
}
