import type { BrowserContext } from 'playwright-core';
import { clip } from '../../workspace/bounded-text';

/** A broken page can fail without end. */
const MAX_PROBLEMS = 20;
const MAX_LENGTH = 400;

/** The console repeats each failed request without its address, and a browser asks for an icon unbidden. */
const REPEATS_REQUEST = /^Failed to load resource/;
const IS_ICON = /\/favicon\.ico$/;

/** What went wrong in a session's pages that a snapshot does not show: exceptions, logged errors and failed requests. */
export class PageProblems {
  private readonly counts = new Map<string, number>();
  private unlisted = 0;

  constructor(context: BrowserContext) {
    context.on('weberror', (thrown) => {
      const { name, message, stack = '' } = thrown.error();
      const place = /https?:\/\/[^\s)]+/.exec(stack.slice(stack.indexOf('\n    at ') + 1))?.[0];
      this.add(`Uncaught ${name || 'error'}: ${clip(message, MAX_LENGTH)}`, place);
    });

    context.on('console', (message) => {
      if (!['error', 'assert'].includes(message.type()) || REPEATS_REQUEST.test(message.text())) return;
      const { url, lineNumber } = message.location();
      this.add(`Console error: ${clip(message.text(), MAX_LENGTH)}`, url && `${url}:${lineNumber + 1}`);
    });

    context.on('response', (response) => {
      if (response.status() >= 400 && !IS_ICON.test(response.url()))
        this.add(`${response.request().method()} failed with ${response.status()}`, response.url());
    });

    context.on('requestfailed', (request) => {
      // A page that is left gives up its requests.
      const cause = request.failure()?.errorText;
      if (cause?.includes('BLOCKED_BY_CLIENT'))
        this.add(
          `${request.method()} was not sent, because a file of the folder may only read`,
          request.url(),
        );
      else if (cause !== 'net::ERR_ABORTED')
        this.add(`${request.method()} failed with ${cause}`, request.url());
    });
  }

  /** The lines for a result, of all that has happened since the last one. */
  take(): string[] {
    const lines = [...this.counts].map(([text, count]) => `- ${text}${count > 1 ? ` (${count} times)` : ''}`);
    if (this.unlisted > 0) lines.push(`- and ${this.unlisted} more`);
    this.counts.clear();
    this.unlisted = 0;
    return lines.length > 0 ? ['Errors on the page:', ...lines] : [];
  }

  private add(what: string, place: string | undefined): void {
    const text = (place ? `${what} (${clip(place, MAX_LENGTH)})` : what).replace(/\s+/g, ' ');
    const count = this.counts.get(text) ?? 0;
    if (count > 0 || this.counts.size < MAX_PROBLEMS) this.counts.set(text, count + 1);
    else this.unlisted++;
  }
}
