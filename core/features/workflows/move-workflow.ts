import { randomUUID } from 'node:crypto';
import { lstat, mkdir, readdir, rename, rmdir } from 'node:fs/promises';
import { basename, dirname, extname, join } from 'node:path';
import { unlessMissing, UserError } from '../../errors/user-error';
import { moveEntry } from '../../files/move-entry';
import { PRIVATE_FOLDER } from '../../files/private-modes';
import type { Session } from '../../session/session';
import {
  FILE_NAME,
  folderFor,
  isPath,
  isSame,
  locateWorkflow,
  nameOf,
  workflowFiles,
  type Shelves,
} from './library';
import { runsOf } from './run-history';
import type { ScheduleList, ScheduleUse, WorkflowServices } from './workflows';

/** One small file is moved, and only a disk that hangs could take this long. */
const MOVE_MS = 60_000;

/** A workflow that has a file. */
interface OwnFile {
  name: string;
  owner: 'project' | 'user';
}

/** Renames, deletes and restores workflows, with all that refers to them: their runs and their schedules. */
export class WorkflowMover {
  constructor(
    private readonly services: WorkflowServices,
    private readonly schedules: ScheduleList,
    private readonly shelves: Shelves,
  ) {}

  /** The schedules that would run this very file, in whichever folder. */
  async schedulesOf(file: OwnFile): Promise<(ScheduleUse & { wanted: string })[]> {
    const path = await this.pathOf(file);
    const using = [];

    for (const schedule of await (await this.schedules.open()).list()) {
      const { action, folder } = schedule;
      if (!('workflow' in action)) continue;

      // One that finds no workflow does not use this one.
      const found = await locateWorkflow({ ...this.shelves, folder }, action.workflow).catch(() => undefined);
      if (found?.path === path) using.push({ ...schedule, wanted: action.workflow });
    }
    return using;
  }

  async rename(file: OwnFile, name: string): Promise<void> {
    if (!FILE_NAME.test(name)) throw new UserError('workflow.badName');
    const from = await this.pathOf(file);
    const to = join(dirname(from), name + extname(from));
    const using = await this.schedulesOf(file);

    // A namesake on another shelf would hide this one from its schedules, or be hidden from its own.
    for (const folder of new Set([this.shelves, ...using].map((each) => each.folder))) {
      const files = await workflowFiles({ ...this.shelves, folder });
      const twin = files.find((other) => other.path !== from && isSame(other.name, name));
      if (twin) throw new UserError('workflow.exists', { path: twin.path ?? twin.name });
    }

    const wantedFor = (before = ''): string => (isPath(before) ? to : name);
    const runs = await this.idleRunsOf(file);
    // On a disk that ignores letter case, the new name would be in its own way.
    await (isSame(file.name, name) ? rename(from, to) : moveEntry(from, to, AbortSignal.timeout(MOVE_MS)));

    const book = await this.schedules.open();
    for (const { id, wanted } of using) await book.followWorkflow(id, wantedFor(wanted));
    for (const run of runs)
      await run.record({ type: 'workflow.moved', name, wanted: wantedFor(run.state.workflow?.wanted) });
  }

  /** Moves its file, broken or not, to the trash, and deletes its schedules, each of which must be among `agreed`. */
  async trash(file: OwnFile, agreed: string[]): Promise<string> {
    const path = await this.pathOf(file);
    const using = await this.schedulesOf(file);
    if (using.some(({ id }) => !agreed.includes(id)))
      throw new UserError('workflow.scheduled', { names: using.map(({ name }) => name).join(', ') });

    const trashId = randomUUID();
    const runs = await this.idleRunsOf(file);
    await mkdir(this.trashOf(trashId), { recursive: true, mode: PRIVATE_FOLDER });
    await moveEntry(path, join(this.trashOf(trashId), basename(path)), AbortSignal.timeout(MOVE_MS));

    for (const { id } of using) await (await this.schedules.open()).remove(id);
    for (const run of runs) await run.record({ type: 'workflow.moved', name: file.name, trashId });
    return trashId;
  }

  /** It never replaces a file that has taken the name since. */
  async restore(owner: OwnFile['owner'], trashId: string): Promise<void> {
    const trash = this.trashOf(trashId);
    const entry = (await unlessMissing(readdir(trash)))?.find(isPath);
    if (entry === undefined) throw new UserError('library.notInTrash', { path: trash });

    const [trashed, path] = [join(trash, entry), join(folderFor(owner, this.shelves), entry)];
    if (await unlessMissing(lstat(path))) throw new UserError('library.inTheWay', { path, trashed });

    await moveEntry(trashed, path, AbortSignal.timeout(MOVE_MS));
    if ((await readdir(trash)).length === 0) await rmdir(trash);

    const name = nameOf(entry);
    for (const run of await runsOf(this.services, this.shelves, { name, owner, trashId }))
      await run.record({ type: 'workflow.moved', name });
  }

  /** Nothing can be written to a run that another process has, so that is refused before anything moves. */
  private async idleRunsOf(file: OwnFile): Promise<Session[]> {
    const runs = await runsOf(this.services, this.shelves, file);
    if (runs.some((run) => run.isOpenElsewhere)) throw new UserError('workflow.runsElsewhere');
    return runs;
  }

  private async pathOf({ name, owner }: OwnFile): Promise<string> {
    const file = (await workflowFiles(this.shelves)).find(
      (each) => each.owner === owner && each.name === name,
    );
    if (file?.path) return file.path;
    throw new UserError('workflow.missing', { path: join(folderFor(owner, this.shelves), `${name}.yaml`) });
  }

  private trashOf(id: string): string {
    return join(this.shelves.home, 'trash', 'workflows', id);
  }
}
