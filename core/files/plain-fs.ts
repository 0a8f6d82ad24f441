import nodeFs from 'node:fs';
import { createRequire } from 'node:module';

/** Electron's `fs` takes every `.asar` file for a folder. With this one, a user's file is what it is. */
export const fs = process.versions.electron
  ? (createRequire(process.execPath)('original-fs') as typeof nodeFs)
  : nodeFs;
