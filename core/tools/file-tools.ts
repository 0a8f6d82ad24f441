import { applyPatch } from './apply-patch';
import { calculate } from './calculate/calculate';
import { editFile, writeFile } from './change-file';
import { editPdf } from './edit-pdf';
import { editSheet } from './edit-sheet';
import { editSlides } from './edit-slides';
import { listDirectory } from './list-directory';
import { moveFiles } from './move-files';
import { notebookEdit } from './notebook-edit';
import type { PageRunner } from './office-image';
import type { Printer } from './print-pdf';
import { readFile } from './read-file';
import { glob, grep } from './search';
import type { Tool } from './tool';
import { trashFiles } from './trash-files';

export function fileTools(home: string, print: Printer, runPage: PageRunner): Tool[] {
  const listed = [
    readFile(runPage),
    writeFile(home, print),
    editFile(home),
    glob,
    grep,
    listDirectory,
    calculate(home),
  ];
  return [
    ...listed,
    applyPatch(home),
    notebookEdit(home),
    editPdf(home),
    editSheet(home),
    editSlides(home),
    moveFiles(home),
    trashFiles(home),
  ];
}
