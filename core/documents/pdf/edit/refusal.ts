import { DocumentError } from '../../document-error';

export function refusal(reason: string): DocumentError {
  return new DocumentError(`was not written, because ${reason}.`);
}
