import { applyPatch } from './apply-patch';
import { editFile, writeFile } from './change-file';
import { listDirectory } from './list-directory';
import { moveFiles } from './move-files';
import { notebookEdit } from './notebook-edit';
import { readFile } from './read-file';
import { glob, grep } from './search';
import type { Tool } from './tool';
import { trashFiles } from './trash-files';

export function fileTools(home: string): Tool[] {
  const listed = [readFile, writeFile(home), editFile(home), glob, grep, listDirectory];
  return [...listed, applyPatch(home), notebookEdit(home), moveFiles(home), trashFiles(home)];
}
