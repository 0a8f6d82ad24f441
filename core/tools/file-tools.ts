import { editFile, writeFile } from './change-file';
import { listDirectory } from './list-directory';
import { readFile } from './read-file';
import { glob, grep } from './search';
import type { Tool } from './tool';

export function fileTools(_home: string): Tool[] {
  return [readFile, writeFile, editFile, glob, grep, listDirectory];
}
