import { lstatSync } from 'node:fs';
import { chmod, lstat, rm, rmdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { z } from 'zod';
import { phrase } from '../../resources/translations';
import { runJob } from '../documents/run-job';
import { unlessMissing } from '../errors/user-error';
import { moveEntry } from '../files/move-entry';
import { realLocation } from '../files/real-path';
import { replaceFile } from '../files/replace-file';
import { readBytes } from '../files/text-file';
import { spliceBytes } from '../workspace/exact-edit';
import { PatchError, sideOf, type FilePatch, type Hunk } from '../workspace/patch-format';
import { replacementsFor } from '../workspace/patch-hunks';
import { writeFile } from './change-file';
import { fileChanger, refuseUnencodable } from './file-changer';
import { moveFiles } from './move-files';
import { changeLimitOf } from './seen-files';
import { resolvePath, ToolError, type Tool } from './tool';
import { trashFiles } from './trash-files';

/** One call of an ordinary file tool, so that a patch has that tool's checks and its exact bytes. */
export interface PatchStep {
  kind: 'change' | 'move' | 'delete';
  tool: Tool;
  args: object;
  path: string;
  /** Where a move leads. */
  to?: string;
}

/** Files are deleted last, since that leaves a copy in the trash even if it is undone. */
export function stepsOf(files: FilePatch[], home: string, workspace: string): PatchStep[] {
  const located = files.map((file) => ({ ...file, path: resolvePath(workspace, file.path) }));

  const steps = located.flatMap((file, index): PatchStep[] => {
    const { path } = file;
    if (file.kind === 'add')
      return [
        { kind: 'change', tool: writeFile(home), args: { file_path: path, content: file.content }, path },
      ];

    if (file.kind === 'delete') {
      // This is how the format replaces a whole file.
      // Writing to a link would replace what it leads to instead.
      const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
      const isReplaced =
        !isLink && located.slice(index).some((later) => later.kind === 'add' && later.path === path);
      return isReplaced ? [] : [{ kind: 'delete', tool: trashFiles(home), args: { paths: [path] }, path }];
    }

    const to = resolvePath(workspace, file.moveTo ?? path);
    const change = { tool: hunkEditor(home, file.hunks), args: { file_path: path }, path };
    const move = { tool: moveFiles(home), args: { moves: [{ from: path, to }] }, path, to };
    return [
      ...(file.hunks.length > 0 ? [{ kind: 'change' as const, ...change }] : []),
      ...(to === path ? [] : [{ kind: 'move' as const, ...move }]),
    ];
  });
  return [...steps.filter(({ kind }) => kind !== 'delete'), ...steps.filter(({ kind }) => kind === 'delete')];
}

/** `edit_file`, with hunks in place of its two strings. */
function hunkEditor(home: string, hunks: Hunk[]): Tool {
  return fileChanger(home, {
    name: 'edit_file',
    description: '',
    schema: z.object({ file_path: z.string() }),
    label: phrase('tool.edit_file'),
    effectsOn: (path) => ({ reads: [path], writes: [path] }),

    async changeDocument(_, { path, format, bytes }, { signal }) {
      if (!bytes) throw new ToolError(`${path} does not exist. Use "*** Add File:" to create it.`);

      const notes = new Set<string>();
      let file = bytes;
      for (const hunk of hunks) {
        const [from, to] = [sideOf(hunk, 'before').join('\n'), sideOf(hunk, 'after').join('\n')];
        if (from === to) continue;
        if (!from.trim())
          throw new ToolError(`${path} is a document, so each hunk needs a line of it as context.`);

        const edit = { from, to, isForAll: false, isTracked: false };
        const written = await runJob('edit', { format, file, ...edit }, signal);
        file = written.bytes;
        for (const note of written.notes) notes.add(note);
      }
      return { bytes: file, note: [...notes].join('\n') };
    },

    change(_, file) {
      if (!file.bytes) throw new ToolError(`${file.path} does not exist. Use "*** Add File:" to create it.`);

      try {
        const replacements = replacementsFor(file.text, hunks);
        const matched = hunks.flatMap((hunk) => sideOf(hunk, 'before')).join('');
        for (const { text } of replacements) refuseUnencodable(text, file, matched);
        return { bytes: spliceBytes(file.bytes, file.encoding, replacements, '') };
      } catch (error) {
        throw error instanceof PatchError ? new ToolError(`${file.path}: ${error.message}`) : error;
      }
    },
  });
}

/** Call this just before a step. What it gives takes that step back. */
export async function undoOf({ kind, path, to }: PatchStep): Promise<() => Promise<void>> {
  const real = await realLocation(path);
  const folders = await missingFolders(to ?? real);
  const mode = (await unlessMissing(lstat(real)))?.mode;
  const bytes = to ? undefined : await readBytes(real, changeLimitOf(path));

  return async () => {
    if (to) await moveEntry(to, path, new AbortController().signal);
    else if (bytes) await replaceFile(real, bytes);
    else await rm(real);

    if (kind === 'delete' && mode !== undefined) await chmod(real, mode);
    for (const folder of folders) await rmdir(folder);
  };
}

/** Those that would be made for a file, innermost first. */
async function missingFolders(path: string): Promise<string[]> {
  const folder = dirname(path);
  if (folder === path || (await unlessMissing(lstat(folder)))) return [];
  return [folder, ...(await missingFolders(folder))];
}
