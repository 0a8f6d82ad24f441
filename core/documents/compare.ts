import type { FileDiff } from '../workspace/file-diff';
import { DocumentError } from './document-error';
import { documentFormatOf } from './formats';
import { runJob } from './run-job';
import type { Source } from './worker/jobs';

const NOTHING: FileDiff = { added: 0, removed: 0, hunks: [], omitted: 0 };

/** Gives nothing unless one of the versions is a document. A version that does not exist has no bytes. */
export async function compareDocuments(
  path: string,
  before: Buffer | undefined,
  after: Buffer | undefined,
  signal?: AbortSignal,
): Promise<FileDiff | undefined> {
  const formats = [before, after].map((bytes) => bytes && documentFormatOf(path, bytes));
  const known = formats.find(Boolean);
  if (!known) return undefined;
  if (before && after?.equals(before)) return NOTHING;

  const [old, current] = [before, after].map((file, index): Source | undefined =>
    file?.length ? { file, format: formats[index] ?? known } : undefined,
  );
  try {
    return await runJob('compare', { before: old, after: current }, signal);
  } catch (error) {
    if (!(error instanceof DocumentError)) throw error;
    return { ...NOTHING, document: 'unread' };
  }
}
