import { mkdir, rename, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { unlessMissing, UserError } from '../../errors/user-error';
import { type Git, isSame, readEntry, writeEntry, type Entry } from '../worktrees';
import { mergeEntry, type Clash } from './merge-entry';
import type { ChangedFile } from './records';

/** While there are any, the project is as it was. */
export interface Conflict {
  path: string;
  clash: Clash;
}

interface Step {
  path: string;
  before: Entry | null;
  after: Entry | null;
}

/** Under a report's folder: the project's files as they were before Apply, and just after. */
const JOURNAL = 'applied';

/** The journal's name after Undo. A rename cannot be cut short, and it tells a second Undo that the first was done. */
const UNDONE = 'undone';

/** For a change that is not yet applied, this means that an Apply was killed half way. */
export async function isBegun(folder: string): Promise<boolean> {
  return Boolean(await unlessMissing(stat(join(folder, JOURNAL))));
}

/** Puts the change that is kept in `folder` into the working tree, whole or not at all. Git's index is not touched. */
export async function applyChange(project: Git, folder: string, files: ChangedFile[]): Promise<Conflict[]> {
  const stuck = (await isBegun(folder)) ? await undoChange(project, folder, files) : [];
  if (stuck.length > 0) return stuck;

  const { steps, conflicts } = await planSteps(project, folder, files);
  if (conflicts.length > 0) return conflicts;

  const journal = join(folder, JOURNAL);
  const draft = `${journal}.draft`;
  await rm(draft, { recursive: true, force: true });
  for (const side of ['before', 'after'] as const) {
    await mkdir(join(draft, side), { recursive: true });
    for (const step of steps) if (step[side]) await writeEntry(join(draft, side), step.path, step[side]);
  }
  await rm(join(folder, UNDONE), { recursive: true, force: true });
  await rename(draft, journal);

  await takeSteps(project.folder, steps);
  return [];
}

/** The same merge backwards, so that what the user has edited since is kept too. */
export async function undoChange(project: Git, folder: string, files: ChangedFile[]): Promise<Conflict[]> {
  if (await unlessMissing(stat(join(folder, UNDONE)))) return [];

  const journal = join(folder, JOURNAL);
  const paths = files.flatMap(({ path, from }) => (from ? [{ path }, { path: from }] : [{ path }]));

  const { steps, conflicts } = await planSteps(project, journal, paths, ['after', 'before']);
  if (conflicts.length > 0) return conflicts;

  await takeSteps(project.folder, steps);
  await rename(journal, join(folder, UNDONE));
  return [];
}

async function planSteps(
  project: Git,
  folder: string,
  files: Pick<ChangedFile, 'path' | 'from'>[],
  [baseSide, theirSide]: [string, string] = ['before', 'after'],
): Promise<{ steps: Step[]; conflicts: Conflict[] }> {
  const steps: Step[] = [];
  const conflicts: Conflict[] = [];

  // Without its copies, every file would look as if it had not changed.
  for (const side of [baseSide, theirSide]) await stat(join(folder, side));

  for (const { path, from = path } of files) {
    const [mine, there, base, theirs] = await Promise.all([
      readEntry(project.folder, from),
      readEntry(project.folder, path),
      readEntry(join(folder, baseSide), from),
      readEntry(join(folder, theirSide), path),
    ]);
    if (mine === 'blocked' || there === 'blocked' || base === 'blocked' || theirs === 'blocked') {
      conflicts.push({ path, clash: 'blocked' });
      continue;
    }

    // A renamed file takes the user's edits with it, and they may have made the same move themselves.
    const isMoving = from !== path && mine !== null;
    const current = isMoving ? mine : there;
    const merged = await mergeEntry(project, folder, { mine: current, base, theirs });

    if (typeof merged === 'string') conflicts.push({ path: from, clash: merged });
    else if (from !== path && !current) conflicts.push({ path: from, clash: 'missing' });
    else if (isMoving && there && !isSame(there, mine)) conflicts.push({ path, clash: 'exists' });
    else if (isMoving)
      steps.push({ path: from, before: mine, after: null }, { path, before: there, after: merged });
    else if (!isSame(there, merged)) steps.push({ path, before: there, after: merged });
  }
  return { steps, conflicts };
}

/** If one step fails, as on a full disk, those before it are taken back. */
async function takeSteps(root: string, steps: Step[]): Promise<void> {
  for (const { path, before } of steps) {
    const now = await readEntry(root, path);
    if (now === 'blocked' || !isSame(now, before))
      throw new UserError('discovery.changedMeanwhile', { path });
  }

  // Deletions go first: where letter case does not count, a file's old and new names can be one file.
  const ordered = [...steps.filter(({ after }) => !after), ...steps.filter(({ after }) => after)];
  const begun: Step[] = [];
  try {
    for (const step of ordered) {
      begun.unshift(step);
      await writeEntry(root, step.path, step.after);
    }
  } catch (error) {
    // What cannot be put back now is in the journal, from which the next Apply starts.
    for (const { path, before } of begun) await writeEntry(root, path, before).catch(() => {});
    throw error;
  }
}
