import { z } from 'zod';
import { describeIssues, problemOf, UserError } from '../../../core/errors/user-error';
import { phrase, translate, type StringKey } from '../../../resources/translations';

/** Every other problem is with what was asked for, and is a 400. */
const STATUSES: Record<string, number | undefined> = {
  'api.noToken': 401,
  'api.foreign': 403,
  'api.noRoute': 404,
  'api.notPending': 404,
  'discovery.unknownProject': 404,
  'discovery.unknownReport': 404,
  'discovery.unknownFile': 404,
  'error.sessionMissing': 404,
  'memory.missing': 404,
  'extensions.changed': 404,
  'schedule.missing': 404,
  'workflow.unknown': 404,
  'workflow.missing': 404,
  'workflow.notARun': 404,
  'api.badMethod': 405,
  'discovery.refused.running': 409,
  'discovery.refused.review': 409,
  'discovery.refused.cost': 409,
  'discovery.not.ready': 409,
  'discovery.not.applied': 409,
  'discovery.hasReports': 409,
  'discovery.projectBusy': 409,
  'discovery.changedMeanwhile': 409,
  'error.sessionBusy': 409,
  'error.sessionElsewhere': 409,
  'error.sessionNewer': 409,
  'error.alreadySent': 409,
  'memory.changed': 409,
  'schedule.stillRunning': 409,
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
  // A program needs the exact path of what is wrong in its request.
  const message =
    error instanceof z.core.$ZodError
      ? phrase('error.badInput', { detail: describeIssues(error.issues) })
      : problemOf(error).message;
  return {
    status: STATUSES[message.key] ?? 400,
    body: { error: { code: message.key, message: translate('en', message) } },
  };
}

/** For a request that is turned away before any work. */
export function refuse(key: StringKey): Refusal {
  return refusalOf(new UserError(key));
}
