import { DocumentError } from '../documents/document-error';
import type { Draft, Written } from '../documents/format-module';
import type { Printable } from '../documents/pdf/make/page';
import { runJob } from '../documents/run-job';
import { hashOf } from './seen-files';
import type { ToolContext } from './tool';

const PRINT_SECONDS = 60;

/** Long enough for most approvals. */
const KEPT_MS = 10 * 60_000;

/** Prints with a browser, and ends that when the context's signal fires. Gives `undefined` if there is none. */
export type Printer = (page: Printable, context: ToolContext) => Promise<Buffer | undefined>;

/** What a preview printed, for the run that follows it. */
const printed = new Map<string, Written>();

export async function printPdf(draft: Draft, context: ToolContext, print?: Printer): Promise<Written> {
  if (!print) throw new DocumentError('is a PDF. Make it with write_file.');
  const page = await runJob('printable', draft, context.signal);
  const key = hashOf(JSON.stringify([context.session.id, page]));
  const earlier = printed.get(key);
  if (earlier) return earlier;

  const limit = AbortSignal.timeout(PRINT_SECONDS * 1000);
  const bytes = await print(page, { ...context, signal: AbortSignal.any([context.signal, limit]) }).catch(
    (error: unknown) => {
      context.signal.throwIfAborted();
      throw limit.aborted
        ? new DocumentError(
            `was not written, because printing took over ${PRINT_SECONDS} s. Make it shorter.`,
          )
        : error;
    },
  );
  if (!bytes)
    throw new DocumentError(
      "was not written, because making a PDF needs Cairn's desktop app, Chrome or Edge. Offer the user a .docx instead.",
    );

  const written = await runJob('finishPdf', { bytes, title: page.title }, context.signal);
  printed.set(key, written);
  setTimeout(() => printed.delete(key), KEPT_MS).unref();
  return written;
}
