import { RequestError } from '@agentclientprotocol/sdk';
import { problemOf, type Problem } from '../../../core/errors/user-error';
import { translate, type Language, type StringKey } from '../../../resources/translations';

const INVALID_PARAMS = -32_602;
const INTERNAL = -32_603;
const NOT_FOUND = -32_002;

const CODES: Record<string, number | undefined> = {
  'error.sessionMissing': NOT_FOUND,
  'acp.notOpen': NOT_FOUND,
  'acp.otherFolder': INVALID_PARAMS,
  'acp.badCursor': INVALID_PARAMS,
  'acp.noAudio': INVALID_PARAMS,
  'error.badInput': INVALID_PARAMS,
  'error.folderMissing': INVALID_PARAMS,
  'error.folderRelative': INVALID_PARAMS,
  'error.messageEmpty': INVALID_PARAMS,
  'error.messageTooLong': INVALID_PARAMS,
} satisfies Partial<Record<StringKey, number>>;

/** Editors show the message, so it is the cause and the remedy, and not the name of the code. */
export function errorFor({ message }: Problem, language: Language): RequestError {
  return new RequestError(CODES[message.key] ?? INTERNAL, translate(language, message));
}

export function requestErrorOf(error: unknown, language: Language): RequestError {
  return error instanceof RequestError ? error : errorFor(problemOf(error), language);
}
