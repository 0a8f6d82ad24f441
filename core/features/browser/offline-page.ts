import type { Page } from 'playwright-core';
import type { Services } from '../../agent/services';
import type { Printable } from '../../documents/pdf/make/page';
import type { PageRunner, PageScript } from '../../tools/office-image';
import type { Printer } from '../../tools/print-pdf';
import type { ToolContext } from '../../tools/tool';
import { findBrowser } from './find-browser';
import { launchBrowser } from './launch';

type Programs = Pick<Services, 'programs'>;

/** A host's own way to print a page, with no script and no network. */
export type PrintPage = (page: Printable, signal: AbortSignal) => Promise<Buffer>;

/** A host's own way to run a script in a page, with no network. */
export type RunInPage = (page: PageScript, signal: AbortSignal) => Promise<unknown>;

/** Prints PDFs in the host's way, or else with an installed browser. The page's own policy allows no script. */
export function printer(services: Programs, own?: PrintPage): Printer {
  return (printable, context) => {
    if (own) return own(printable, context.signal);

    const { html, footer, paper } = printable;
    return withPage(services, html, context, (page) =>
      page.pdf({
        width: `${paper.width}in`,
        height: `${paper.height}in`,
        margin: Object.fromEntries(
          Object.entries(paper.margins).map(([side, inches]) => [side, `${inches}in`]),
        ),
        printBackground: true,
        displayHeaderFooter: true,
        headerTemplate: '<span></span>',
        footerTemplate: footer,
        tagged: true,
        outline: true,
      }),
    );
  };
}

/** Runs a script in the host's way, or else with an installed browser. */
export function pageRunner(services: Programs, own?: RunInPage): PageRunner {
  return (given, context) =>
    own
      ? own(given, context.signal)
      : withPage(services, given.html, context, (page) => page.evaluate(given.script));
}

/** Gives `undefined` if no browser is installed. */
async function withPage<Result>(
  { programs }: Programs,
  html: string,
  { settings, env: given, signal }: ToolContext,
  work: (page: Page) => Promise<Result>,
): Promise<Result | undefined> {
  const env = await programs.withoutChanged(given);
  const program = findBrowser(settings.config.browser.path, env);
  if (!program) return undefined;

  const running = await launchBrowser(program, env);
  const stop = (): void => void running.close().catch(() => {});
  signal.addEventListener('abort', stop);

  try {
    signal.throwIfAborted();
    // The proxy lets nothing out without a pass.
    const page = await (await running.openProfile({ username: '', password: '' })).newPage();
    await page.setContent(html, { timeout: 0 });
    return await work(page);
  } finally {
    signal.removeEventListener('abort', stop);
    await running.close();
  }
}
