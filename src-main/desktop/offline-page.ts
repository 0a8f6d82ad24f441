import { randomUUID } from 'node:crypto';
import { BrowserWindow, session, type Session, type WebContents } from 'electron';
import type { Printable } from '../../core/documents/pdf/make/page';
import type { PageScript } from '../../core/tools/office-image';

/** By address. A `data:` address could not hold a page with photographs. */
const pages = new Map<string, string>();
let offline: Session | undefined;

/** Kept in memory, and answers only with the pages that are open. */
function offlineSession(): Session {
  const made = session.fromPartition('offline-pages');
  made.webRequest.onBeforeRequest(({ url }, answer) =>
    answer({ cancel: !pages.has(url) && !/^(data|blob):/.test(url) }),
  );
  made.protocol.handle(
    'https',
    ({ url }) => new Response(pages.get(url), { headers: { 'content-type': 'text/html; charset=utf-8' } }),
  );
  made.setPermissionRequestHandler((_contents, _permission, grant) => grant(false));
  made.setPermissionCheckHandler(() => false);
  if (process.platform !== 'darwin') made.setSpellCheckerLanguages([]);
  return made;
}

export function printPage({ html, footer, paper }: Printable, signal: AbortSignal): Promise<Buffer> {
  return withPage({ html, javascript: false }, signal, (contents) =>
    contents.printToPDF({
      pageSize: { width: paper.width, height: paper.height },
      margins: paper.margins,
      printBackground: true,
      displayHeaderFooter: true,
      headerTemplate: '<span></span>',
      footerTemplate: footer,
      generateTaggedPDF: true,
      generateDocumentOutline: true,
    }),
  );
}

export function runInPage({ html, script }: PageScript, signal: AbortSignal): Promise<unknown> {
  return withPage({ html, javascript: true }, signal, (contents) => contents.executeJavaScript(script));
}

async function withPage<Result>(
  { html, javascript }: { html: string; javascript: boolean },
  signal: AbortSignal,
  work: (contents: WebContents) => Promise<Result>,
): Promise<Result> {
  signal.throwIfAborted();
  offline ??= offlineSession();
  const address = `https://page.invalid/${randomUUID()}`;
  const window = new BrowserWindow({
    show: false,
    webPreferences: {
      session: offline,
      javascript,
      sandbox: true,
      spellcheck: false,
      disableDialogs: true,
      backgroundThrottling: false,
    },
  });
  const contents = window.webContents;
  contents.setWindowOpenHandler(() => ({ action: 'deny' }));
  contents.setWebRTCIPHandlingPolicy('disable_non_proxied_udp');

  pages.set(address, html);
  try {
    return await new Promise<Result>((resolve, reject) => {
      signal.addEventListener('abort', () => reject(signal.reason as Error));
      contents.on('render-process-gone', (_, { reason }) => reject(new Error(`The page stopped: ${reason}`)));
      window
        .loadURL(address)
        .then(() => work(contents))
        .then(resolve, reject);
    });
  } finally {
    pages.delete(address);
    window.destroy();
  }
}
