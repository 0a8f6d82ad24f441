import { problemOf, UserError } from '../../../core/errors/user-error';
import { translate, type StringKey } from '../../../resources/translations';

/** Every other problem is with what was asked for, and is a 400. */
const STATUSES: Record<string, number | undefined> = {
  'api.noToken': 401,
  'api.foreign': 403,
  'api.noRoute': 404,
  'api.notPending': 404,
  'error.sessionMissing': 404,
  'memory.missing': 404,
  'extensions.changed': 404,
  'api.badMethod': 405,
  'error.sessionBusy': 409,
  'error.sessionElsewhere': 409,
  'error.sessionNewer': 409,
  'error.alreadySent': 409,
  'memory.changed': 409,
  'api.tooLarge': 413,
  'error.messageTooLong': 413,
  'error.queueFull': 429,
  'error.unexpected': 500,
  'error.closing': 503,
  'error.diskFull': 507,
} satisfies Partial<Record<StringKey, number>>;

export interface Refusal {
  status: number;
  /** `code` is for programs, and stays when the message is reworded. */
  body: { error: { code: string; message: string } };
}

export function refusalOf(error: unknown): Refusal {
  const { message } = problemOf(error);
  return {
    status: STATUSES[message.key] ?? 400,
    body: { error: { code: message.key, message: translate('en', message) } },
  };
}

/** For a request that is turned away before any work. */
export function refuse(key: StringKey): Refusal {
  return refusalOf(new UserError(key));
}
