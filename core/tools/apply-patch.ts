import { z } from 'zod';
import { phrase, translate, type Phrase } from '../../resources/translations';
import { problemOf } from '../errors/user-error';
import { realLocation, shortPath } from '../files/real-path';
import { readBytes } from '../files/text-file';
import type { FileDiff } from '../workspace/file-diff';
import { mapPaths, parsePatch, PatchError, sideOf, type FilePatch } from '../workspace/patch-format';
import { editFile, writeFile } from './change-file';
import { findSource, MAX_BATCH } from './file-batch';
import { stepsOf, undoOf, type PatchStep } from './patch-steps';
import { changeLimitOf, hashOf, refuseStale } from './seen-files';
import {
  defineTool,
  resolvePath,
  ToolError,
  type CallPart,
  type Drafts,
  type PreviewPart,
  type Tool,
  type ToolContext,
  type ToolResult,
} from './tool';

const DESCRIPTION = `Change files with a patch, which applies wholly or not at all. Each hunk's context must match one place.
*** Begin Patch
*** Update File: path
*** Move to: optional new path
@@ optional line of the enclosing function
 context
-old
+new
*** Add File: path
+line
*** Delete File: path
*** End Patch`;

const schema = z.object({
  input: z.string().superRefine((patch, context) => {
    try {
      if (parsePatch(patch).length > MAX_BATCH) context.addIssue(`A patch can name ${MAX_BATCH} files.`);
    } catch (error) {
      if (!(error instanceof PatchError)) throw error;
      context.addIssue(error.message);
    }
  }),
});

export function applyPatch(home: string): Tool {
  return defineTool({
    name: 'apply_patch',
    description: DESCRIPTION,
    schema,
    replaces: 'edit_file',
    isEdit: true,
    label: phrase('tool.edit_file'),
    view: 'diff',

    subject({ input }, workspace) {
      const paths = parsePatch(input).map((file) => (file.kind === 'update' && file.moveTo) || file.path);
      return [...new Set(paths.map((path) => shortPath(workspace, resolvePath(workspace, path))))].join(', ');
    },

    effects({ input }, workspace, session, config) {
      const each = stepsOf(parsePatch(input), home, workspace).map(({ tool, args }) => ({
        name: tool.name,
        effects: tool.effects?.(args, workspace, session, config),
      }));
      const byPath = (kind: 'reads' | 'writes' | 'removes'): Map<string, string> =>
        new Map(each.flatMap(({ name, effects }) => (effects?.[kind] ?? []).map((path) => [path, name])));

      const [reads, writes, removes] = [byPath('reads'), byPath('writes'), byPath('removes')];
      return {
        reads: [...reads.keys()],
        writes: [...writes.keys()],
        removes: [...removes.keys()],
        doneBy: { writes, removes },
        question: questionOf(each.flatMap(({ effects }) => effects?.question ?? [])),
      };
    },

    respell: async ({ input }, respell) => ({ input: await mapPaths(input, respell) }),
    parts: ({ input }) => parsePatch(input).flatMap((file) => partsOf(file, home)),

    async preview({ input }, context, drafts) {
      const parts = await check(stepsOf(parsePatch(input), home, context.workspace), context, home, drafts);
      return { parts, basis: parts.map(({ basis }) => basis).join(' ') };
    },

    async run({ input }, context) {
      const steps = stepsOf(parsePatch(input), home, context.workspace);
      await check(steps, context, home);
      return carryOut(steps, context);
    },
  });
}

/** Only a document that is written over has one. The card shows every file, so one question can stand for several. */
function questionOf(questions: Phrase[]): Phrase | undefined {
  return questions.length > 1 ? phrase('reason.flattensSeveral', { count: questions.length }) : questions[0];
}

/** A file's share of the patch, as the call that a hook for edits knows. */
function partsOf(file: FilePatch, home: string): CallPart[] {
  if (file.kind === 'add')
    return [{ tool: writeFile(home), args: { file_path: file.path, content: file.content } }];

  const hunks = file.kind === 'update' ? file.hunks : [];
  const [old_string, new_string] = (['before', 'after'] as const).map((side) =>
    hunks.flatMap((hunk) => sideOf(hunk, side)).join('\n'),
  );
  const edit = (file_path: string, leavesBy?: string): CallPart => ({
    tool: editFile(home),
    args: { file_path, old_string, new_string },
    leavesBy,
  });

  if (file.kind === 'delete') return [edit(file.path, 'trash_files')];
  return file.moveTo ? [edit(file.path, 'move_files'), edit(file.moveTo)] : [edit(file.path)];
}

/** Previews every step, so that whatever can be foreseen fails before a file is touched. */
async function check(
  steps: PatchStep[],
  context: ToolContext,
  home: string,
  given?: Drafts,
): Promise<PreviewPart[]> {
  const drafts: Drafts = new Map(given);
  const parts: PreviewPart[] = [];

  try {
    for (const [index, step] of steps.entries()) {
      const part = await previewStep(step, context, home, drafts);

      // Only the move of a file may follow its change.
      const isChanged = step.kind === 'move' && steps[index - 1]?.path === step.path && !steps[index - 1]?.to;
      const taken = (isChanged ? parts.slice(0, -1) : parts).flatMap(({ paths }) => paths);
      const twice = part.paths.find((path) => taken.includes(path));
      if (twice)
        throw new ToolError(`The patch names ${twice} twice. Put all of its hunks under one header.`);

      // Deletions come last, and only the last need say where the trash is.
      const isFollowed = step.kind === 'delete' && index < steps.length - 1;
      parts.push(isFollowed ? { ...part, summary: part.summary?.slice(0, -1) } : part);
    }
  } catch (error) {
    throw new ToolError(`No file was changed. ${reasonOf(error)}`);
  }

  for (const [path, draft] of drafts) given?.set(path, draft);
  return parts;
}

async function previewStep(
  step: PatchStep,
  context: ToolContext,
  home: string,
  drafts: Drafts,
): Promise<PreviewPart> {
  const { kind, tool, args, path, to } = step;
  const { workspace, session, tools } = context;

  // A subagent gets no more through a patch than through its other tools.
  tools.resolve(tool.name, '{}');

  const real = await realLocation(path);
  const preview = await tool.preview?.(args, context, drafts);
  const part = {
    ...preview,
    card: {
      label: tool.label ?? phrase('tool.edit_file'),
      view: tool.view ?? 'diff',
      subject: shortPath(workspace, path),
    },
    paths: to ? [real, await realLocation(to)] : [real],
  };
  if (kind === 'change') return { ...part, basis: preview?.basis ?? '' };

  if ((await findSource(path, context, home)).kind !== 'File')
    throw new ToolError(`${path} is a folder or a link. Use ${tool.name}.`);

  const draft = drafts.get(real);
  const bytes = draft?.bytes ?? (await readBytes(path, changeLimitOf(path)));
  refuseStale({ path, bytes, seen: draft?.seen ?? session.state.seenFiles[real] });
  return { ...part, basis: hashOf(bytes ?? '') };
}

async function carryOut(steps: PatchStep[], context: ToolContext): Promise<ToolResult> {
  const done: { step: PatchStep; result: ToolResult; undo: () => Promise<void> }[] = [];
  const seen: Record<string, string> = {};

  try {
    for (const step of steps) {
      context.signal.throwIfAborted();
      const [undo, real] = [await undoOf(step), await realLocation(step.path)];
      const result = await step.tool.run(step.args, context);
      if (result.isError) throw new ToolError(result.output);
      done.push({ step, result, undo });

      Object.assign(seen, result.seen);
      const known = seen[real] ?? context.session.state.seenFiles[real];
      if (step.to && known) seen[await realLocation(step.to)] = known;
    }
  } catch (error) {
    const left: string[] = [];
    for (const { step, undo } of done.toReversed())
      await undo().catch((cause: unknown) => left.push(`${step.path}: ${reasonOf(cause)}`));

    const state =
      left.length > 0
        ? ['These could not be put back:', ...left]
        : ['The patch was taken back, so no file is changed.'];
    return { output: [reasonOf(error), ...state].join('\n'), isError: true };
  }

  const diffs = done.flatMap(({ step: { path }, result: { diff } }) => {
    const now = steps.find((step) => step.path === path && step.to)?.to ?? path;
    return diff ? [{ path: shortPath(context.workspace, now), diff }] : [];
  });
  const moves = steps
    .filter(({ kind }) => kind !== 'change')
    .map(({ path, to }) => ({
      from: shortPath(context.workspace, path),
      to: to && shortPath(context.workspace, to),
    }));

  const diff = { ...joined(diffs), moves };
  return { output: done.map(({ result }) => result.output).join('\n'), diff, seen };
}

function joined(diffs: { path: string; diff: FileDiff }[]): FileDiff {
  const sum = (key: 'added' | 'removed' | 'omitted'): number =>
    diffs.reduce((total, { diff }) => total + diff[key], 0);
  const hunks = diffs.flatMap(({ path, diff }) => diff.hunks.map((hunk) => ({ ...hunk, path })));
  return { added: sum('added'), removed: sum('removed'), omitted: sum('omitted'), hunks };
}

function reasonOf(error: unknown): string {
  return error instanceof ToolError ? error.message : translate('en', problemOf(error).message);
}
