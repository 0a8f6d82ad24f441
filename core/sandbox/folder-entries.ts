import { accessSync, constants, readdirSync, type Dirent } from 'node:fs';
import { errorCode } from '../errors/user-error';

/** Gives nothing for a folder that is there and cannot be looked into. */
export function entriesOf(folder: string): Dirent[] | undefined {
  try {
    accessSync(folder, constants.X_OK);
    return readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    return errorCode(error) === 'ENOENT' ? [] : undefined;
  }
}
