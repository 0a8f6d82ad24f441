/** Why a document cannot be read. The message follows the file's path, and the model reads it. */
export class DocumentError extends Error {}

export function damaged(detail: string): DocumentError {
  return new DocumentError(`is damaged (${detail}). Ask the user for another copy.`);
}

export function encrypted(): DocumentError {
  return new DocumentError('is encrypted. Ask the user for a copy without a password.');
}

export function unpacksTooLarge(megabytes: number): DocumentError {
  return new DocumentError(`unpacks to more than ${megabytes} MB, which is too much to read.`);
}

/** Sorts a failure to read, for where there is no room for its message. */
export function faultOf(error: unknown): 'encrypted' | 'tooLarge' | 'damaged' {
  const message = error instanceof DocumentError ? error.message : '';
  if (/^is (encrypted|protected)/.test(message)) return 'encrypted';
  return /more than|too (large|much|many)|took over|stopped its reader/.test(message)
    ? 'tooLarge'
    : 'damaged';
}
