import { lstat, readdir, rename, stat } from 'node:fs/promises';
import { basename, dirname, join, relative } from 'node:path';
import { z } from 'zod';
import { phrase, type Phrase } from '../../resources/translations';
import { unlessMissing } from '../errors/user-error';
import { asGlanced } from '../files/look-alike';
import { moveEntry } from '../files/move-entry';
import { withPathLock } from '../files/path-lock';
import { foldedPath, isInside, shortPath } from '../files/real-path';
import {
  basisOf,
  entryLocation,
  findSource,
  MAX_BATCH,
  refusal,
  refuseOverlaps,
  foldersOfLinks,
  requireWritable,
  runBatch,
  type Source,
} from './file-batch';
import { refuseTwin } from './path-spelling';
import { encodingSeen } from './seen-files';
import { defineTool, resolvePath, type Tool, type ToolContext } from './tool';

const moveSchema = z.object({
  from: z.string().min(1),
  to: z.string().min(1).describe('The whole new path, with the name'),
});
const schema = z.object({ moves: z.array(moveSchema).min(1).max(MAX_BATCH) });

interface Move extends Source {
  target: string;
  shownTarget: string;
}

export function moveFiles(home: string): Tool {
  return defineTool({
    name: 'move_files',
    description: 'Move or rename files and folders, in one batch. Makes missing folders. Never overwrites.',
    schema,
    label: phrase('tool.move_files'),
    deed: 'move',
    view: 'list',
    subject: ({ moves }) => moves.map(({ from, to }) => `${from} → ${to}`).join(', '),

    async respell({ moves }, respell) {
      // A target's own name stays as given, since a rename may be meant to change just its spelling.
      const respelled = moves.map(async ({ from, to }) => {
        const folder = /[/\\]$/.test(to) ? dirname(to) : await respell(dirname(to));
        return { from: await respell(from), to: folder === dirname(to) ? to : join(folder, basename(to)) };
      });
      return { moves: await Promise.all(respelled) };
    },

    effects({ moves }, workspace) {
      const resolved = moves.map(({ from, to }) => ({
        from: resolvePath(workspace, from),
        to: resolvePath(workspace, to),
      }));
      const sources = resolved.map(({ from }) => from);
      const writes = [...foldersOfLinks(sources), ...resolved.map(({ to }) => to)];
      return { reads: sources, removes: sources, writes, moves: resolved };
    },

    async preview(args, context) {
      const moves = await plan(args, context, home);
      return { summary: moves.map(describe), basis: basisOf(moves) };
    },

    async run(args, context) {
      const encoded = Object.entries(context.session.state.seenFiles).filter(([, entry]) =>
        encodingSeen(entry),
      );
      const seen: Record<string, string> = {};

      const result = await runBatch(await plan(args, context, home), context.signal, async (move) => {
        await withPathLock(home, move.path, () => carryOut(move, context.signal));
        // A file's edits must go on using the encoding that it was read in.
        for (const [path, entry] of encoded)
          if (isInside(move.path, path)) seen[join(move.target, relative(move.path, path))] = entry;
        return `Moved ${move.shown} to ${move.shownTarget}.`;
      });
      return { ...result, seen };
    },
  });
}

async function plan(args: z.infer<typeof schema>, context: ToolContext, home: string): Promise<Move[]> {
  const { workspace } = context;
  const moves: Move[] = [];

  for (const { from, to } of args.moves) {
    if (/[/\\]$/.test(to)) throw refusal(`${to} names only a folder. Give the whole new path.`);
    const target = await entryLocation(workspace, to);
    const source = await findSource(from, context, home);
    moves.push({ ...source, target, shownTarget: shortPath(workspace, target) });
  }
  refuseOverlaps(moves);

  for (const move of moves) {
    await refuseTakenTarget(move);
    await refuseTwin(move.target, context, move.path);
    refuseClashes(move, moves);
  }
  return moves;
}

async function refuseTakenTarget({ path, target, shownTarget }: Move): Promise<void> {
  let folder = dirname(target);
  const names = (await unlessMissing(readdir(folder))) ?? [];
  const isInTheWay = (name: string): boolean =>
    foldedPath(name) === foldedPath(basename(target)) && (join(folder, name) !== path || path === target);

  const taken = names.find(isInTheWay);
  if (taken) {
    const as = taken === basename(target) ? '' : `, as ${taken}`;
    throw refusal(`${shownTarget} already exists${as}. Give a whole new path that is free.`);
  }

  while (!(await unlessMissing(lstat(folder))) && dirname(folder) !== folder) folder = dirname(folder);
  if (!(await stat(folder)).isDirectory()) throw refusal(`${folder} is not a folder.`);
  await requireWritable(folder);
}

/** No move may depend on another, so each is safe whichever of them have been done. */
function refuseClashes(move: Move, moves: Move[]): void {
  for (const other of moves) {
    if (isInside(other.path, move.target)) {
      throw refusal(`${move.shownTarget} lies in ${other.shown}, which is itself being moved.`);
    }
    if (other !== move && isInside(asGlanced(other.target), asGlanced(move.target))) {
      throw refusal(`The targets ${other.shownTarget} and ${move.shownTarget} overlap.`);
    }
  }
}

async function carryOut({ path, target }: Move, signal: AbortSignal): Promise<void> {
  // Where case is ignored, a change of case finds its target taken, but only by the source itself.
  const isRespelled = dirname(path) === dirname(target) && foldedPath(path) === foldedPath(target);
  if (isRespelled && (await unlessMissing(lstat(target)))) {
    if (!(await readdir(dirname(target))).includes(basename(target))) return rename(path, target);
  }
  await moveEntry(path, target, signal);
}

function describe({ kind, path, target, shown, shownTarget }: Move): Phrase {
  const isRename = dirname(path) === dirname(target);
  return phrase(isRename ? 'files.rename' : `files.move${kind}`, { from: shown, to: shownTarget });
}
