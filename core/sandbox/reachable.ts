import { errorCode } from '../errors/user-error';

const OUT_OF_REACH = new Set([
  'ENOENT',
  'ENOTDIR',
  'EISDIR',
  'EACCES',
  'EPERM',
  'ELOOP',
  'ENAMETOOLONG',
  'EROFS',
  'ENOTCONN',
]);

/** Resolves to `undefined` where we cannot get at a file. A command has no more rights than we do, so nor can it. */
export async function ifReachable<T>(work: Promise<T>): Promise<T | undefined> {
  try {
    return await work;
  } catch (error) {
    if (OUT_OF_REACH.has(errorCode(error) ?? '')) return undefined;
    throw error;
  }
}
