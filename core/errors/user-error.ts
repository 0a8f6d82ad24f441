import { accessSync, constants } from 'node:fs';
import { dirname } from 'node:path';
import { z } from 'zod';
import {
  detailed,
  phrase,
  translate,
  type Phrase,
  type StringKey,
  type Values,
} from '../../resources/translations';
import { fieldFault } from './input-faults';

const worded = {
  key: z.string(),
  values: z.record(z.string(), z.union([z.string(), z.number()])).optional(),
};

export const phraseSchema: z.ZodType<Phrase> = z.object({
  ...worded,
  details: z
    .array(z.object({ ...worded, about: z.string().optional(), label: z.string().optional() }))
    .optional(),
});

/** `settings` means that trying again is no use until the config, a key or a model changes. */
const remedySchema = z.enum(['settings', 'folder', 'retry']);
export type Remedy = z.infer<typeof remedySchema>;

export const problemSchema = z.object({ message: phraseSchema, remedy: remedySchema });

/** What went wrong, in a form that can be logged, sent to a window and translated there. */
export type Problem = z.infer<typeof problemSchema>;

/** A failure that the user can do something about. Its phrase names the cause and the remedy. */
export class UserError extends Error {
  readonly problem: Problem;

  constructor(key: StringKey, values?: Values, remedy: Remedy = 'retry') {
    const message = phrase(key, values);
    super(translate('en', message));
    this.problem = { message, remedy };
  }

  /** For a problem that is already worded. */
  static of({ message, remedy }: Problem): UserError {
    const error = new UserError(message.key as StringKey, message.values, remedy);
    error.problem.message = message;
    return error;
  }
}

const FILE_ERRORS: Record<string, StringKey | undefined> = {
  ENOSPC: 'error.diskFull',
  EDQUOT: 'error.diskFull',
  EFBIG: 'error.diskFull',
  EACCES: 'error.noAccess',
  EPERM: 'error.noAccess',
  EROFS: 'error.readOnly',
  ENOENT: 'error.notFound',
  EISDIR: 'error.isFolder',
  ENOTDIR: 'error.notFolder',
  EEXIST: 'error.notFolder',
  ELOOP: 'error.badPath',
  ENAMETOOLONG: 'error.badPath',
};

export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

export function errorText(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Turns a file system error into a `UserError` about `path`. Other errors pass through. */
export function aboutFile(error: unknown, path: string): unknown {
  const isMkdir = error instanceof Error && 'syscall' in error && error.syscall === 'mkdir';
  const code = (isMkdir && errorCode(error) === 'ENOENT' && whyUnwritable(path)) || (errorCode(error) ?? '');
  const key = FILE_ERRORS[code];
  return key ? new UserError(key, { path, code }) : error;
}

/** Node's recursive `mkdir` reports a read-only disk as a missing folder. The nearest folder that is there tells the cause. */
function whyUnwritable(path: string): string | undefined {
  try {
    accessSync(path, constants.W_OK);
    return undefined;
  } catch (error) {
    return errorCode(error) === 'ENOENT' && dirname(path) !== path
      ? whyUnwritable(dirname(path))
      : errorCode(error);
  }
}

/** Describes anything thrown, without a stack trace. */
export function problemOf(error: unknown): Problem {
  const path = error instanceof Error && 'path' in error ? String(error.path) : '';
  const known = aboutFile(error, path);
  if (known instanceof UserError) return known.problem;

  if (error instanceof z.core.$ZodError) {
    const faults = error.issues.slice(0, MAX_ISSUES).map(fieldFault);
    return { message: detailed('error.badInput', faults), remedy: 'retry' };
  }
  return { message: phrase('error.unexpected', { detail: errorText(error) }), remedy: 'retry' };
}

/** More than a few validation issues bury the first, which is usually the cause. */
const MAX_ISSUES = 5;

/** For a model or a program. It names each issue by its JSON path: `$.todos[0].status: Invalid option`. */
export function describeIssues(issues: readonly z.core.$ZodIssue[]): string {
  const describe = (issue: z.core.$ZodIssue): string => {
    const steps = issue.path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${String(step)}`));
    return `$${steps.join('')}: ${issue.message}`;
  };
  return issues.slice(0, MAX_ISSUES).map(describe).join('; ');
}

/** Resolves to `undefined` where the file is not there; any other failure still throws. */
export async function unlessMissing<T>(work: Promise<T>): Promise<T | undefined> {
  try {
    return await work;
  } catch (error) {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}
