import { randomUUID } from 'node:crypto';
import { aboutFile, UserError } from '../../../errors/user-error';
import { fs } from '../../../files/plain-fs';
import { insideAny } from '../../../files/real-path';
import type { FileChange } from '../../../session/file-change';
import type { Session } from '../../../session/session';
import { readChangeRecord } from '../change-record';
import { isMove, logChanges } from '../log-changes';
import { copyEntry } from '../snapshot/copies';
import { statsAt } from '../snapshot/entry';
import type { ContentStore } from '../store/content-store';
import type { ContentWriter, CopyOptions } from '../store/content-writer';
import { beginningOf, MARKS, writeJournal, type Journal, type JournalPlan, type Operation } from './journal';
import { applyChange, applyMove, type Worksite } from './operations';
import type { Planned } from './plan';
import { RewindTrash, type Trashed } from './trash';

export interface RestoreOutcome {
  restored: string[];
  failed: { path: string; error: unknown }[];
  /** What was done, as the log has it. */
  logged: Operation[];
}

export interface Restoring {
  home: string;
  store: ContentStore;
  session: Session;
}

/**
 * Saves all that the chosen restorations would replace, and then writes their journal. From then on the restore
 * is carried through, by this process or the next. The caller holds the session's lock.
 */
export async function beginRestore(
  { home, store, session }: Restoring,
  writer: ContentWriter,
  groups: Planned[][],
  options: CopyOptions & Pick<JournalPlan, 'folders' | 'opening' | 'undoes' | 'isNews' | 'by'>,
): Promise<{ journal: Journal; trashed?: Trashed }> {
  const chosen = groups.map((group) => group.filter(({ isChosen }) => isChosen));
  const changes = chosen.flat().filter(({ movesTo }) => movesTo === undefined);
  const wanted = new Set(changes.map(({ target }) => target?.hash));
  const unsaved = new Set<Planned>();

  for (const each of groups.flat()) {
    const { current, source, isChosen, movesTo } = each;
    if (!source || !current || current.kind === 'folder' || movesTo !== undefined) continue;
    if (!(isChosen || wanted.has(current.hash)) || (current.hash && (await store.isIntact(current.hash))))
      continue;

    const limit = wanted.has(current.hash) ? Infinity : options.limit;
    const copy = current.hash
      ? await copyEntry(writer, source, current.kind, { ...options, limit })
      : 'secret';
    if (typeof copy === 'string') unsaved.add(each);
  }
  await writer.commit();

  const { folders, opening, undoes, isNews, by } = options;
  const trash = new RewindTrash(home, folders);

  // The store's copy lasts only until the turn expires, and can be reached only until the next one starts.
  for (const each of changes) {
    const { path, source, current, target, mayBeUsers } = each;
    if (
      mayBeUsers &&
      source &&
      current?.kind === 'file' &&
      current.hash !== target?.hash &&
      !unsaved.has(each)
    )
      await trash.copy(source, path);
  }

  const operations = chosen.flatMap((group) =>
    operationsOf(group, (each) => unsaved.has(each) && trash.placeFor(each.path)),
  );
  const plan = {
    id: randomUUID(),
    seq: session.log.progress.seq,
    folders,
    opening,
    undoes,
    isNews,
    by,
    operations,
  };
  return { journal: await writeJournal(session.folder, { version: 1, ...plan }), trashed: trash.summary };
}

/** First goes what is in the way, then everything is written, and only then is the rest removed. */
function operationsOf(group: Planned[], trashFor: (planned: Planned) => string | false): Operation[] {
  const isFolder = (version: FileChange['after']): boolean => version?.kind === 'folder';
  const changesKind = ({ current, target }: Planned): boolean =>
    Boolean(current && target) && isFolder(current) !== isFolder(target);
  const isInTheWay = insideAny(group.filter(changesKind).map(({ path }) => path));
  const [first, writes, last]: [Operation[], Operation[], Operation[]] = [[], [], []];

  for (const each of group) {
    const { path, movesTo, current, target, isNewLink } = each;
    if (movesTo !== undefined && current) {
      writes.push({ from: path, to: movesTo, kind: current.kind });
      continue;
    }

    // What has no copy is never destroyed.
    const trash = trashFor(each);
    const isCleared = current && (!target || trash || changesKind(each));
    const clearing =
      trash && current
        ? { from: path, to: trash, kind: current.kind, isToTrash: true }
        : { path, before: current, after: null };

    if (isCleared) (target || isInTheWay(path) ? first : last).push(clearing);
    if (target) writes.push({ path, before: isCleared ? null : current, after: target, isNewLink });
  }
  return [...first.reverse(), ...writes, ...last.reverse()];
}

/** Carries a journal through from where it stands, logs what was done, and removes it. */
export async function finishRestore(restoring: Restoring, journal: Journal): Promise<RestoreOutcome> {
  const { session } = restoring;
  const { seq, id, opening, undoes, isNews, by, operations } = journal.plan;
  const { log } = session;

  if (by && !(await readChangeRecord(session)).settled.has(beginningOf(journal.plan))) {
    await fs.promises.rm(journal.path);
    return { restored: [], failed: [], logged: [] };
  }

  const isLogged = log.progress.seq > seq && (await readChangeRecord(session)).settled.has(id);
  if (opening && !session.state.undoable.some((rewind) => rewind.seq > seq) && !isLogged) {
    log.append(opening);
    await log.sync();
  }

  const errors = await runOperations(restoring, journal);
  const marked = (mark: string): Operation[] =>
    operations.filter((_, index) => journal.marks[index] === mark);
  const pathOf = (operation: Operation): string => (isMove(operation) ? operation.from : operation.path);
  const failed = marked(MARKS.failed).map((operation) => ({
    path: pathOf(operation),
    error: errors.get(operation) ?? new UserError('history.notRestored', { path: pathOf(operation) }),
  }));

  const logged = marked(MARKS.done).map((operation) => ({ ...operation, isNewLink: undefined }));
  if (!isLogged && logged.length > 0) await logChanges(session, logged, { isNews, by }, { settles: id });
  if (undoes && undoes === session.state.undoable.at(-1)?.seq && failed.length === 0)
    log.append({ type: 'rewind.undone' });
  await log.sync();
  await fs.promises.rm(journal.path);
  return { restored: [...new Set(logged.map(pathOf))], failed, logged };
}

async function runOperations({ home, store }: Restoring, journal: Journal): Promise<Map<Operation, unknown>> {
  const { plan, marks, offset } = journal;
  const errors = new Map<Operation, unknown>();
  const checkFolders = (): void => {
    const path = plan.folders.find((folder) => !statsAt(folder));
    if (path !== undefined) throw new UserError('history.folderMissing', { path }, 'folder');
  };
  checkFolders();

  const file = fs.openSync(journal.path, 'r+');
  const written = new Set<string>();
  let hasLoss = false;
  try {
    for (const [index, operation] of plan.operations.entries()) {
      const mark = (state: keyof typeof MARKS): void =>
        void fs.writeSync(file, (marks[index] = MARKS[state]), offset + index);
      const site: Worksite = { store, id: plan.id, checkFolders, written, beginInPlace: () => mark('begun') };
      const path = isMove(operation) ? operation.from : operation.path;
      const isRemoval = !isMove(operation) && !operation.after && operation.before?.kind === 'file';

      if (marks[index] === MARKS.waiting || marks[index] === MARKS.begun) {
        try {
          if (isRemoval && hasLoss) throw new UserError('history.needed', { path });
          mark((await run(operation, site, home, marks[index] === MARKS.begun)) ? 'done' : 'skipped');
        } catch (error) {
          errors.set(operation, aboutFile(error, path));
          mark('failed');
        }
      }
      if (marks[index] === MARKS.done && !isMove(operation) && operation.after?.hash)
        written.add(operation.after.hash);
      hasLoss ||=
        marks[index] === MARKS.failed &&
        !isMove(operation) &&
        !operation.before &&
        operation.after?.kind === 'file';
    }
  } finally {
    fs.closeSync(file);
  }
  return errors;
}

async function run(
  operation: Operation,
  site: Worksite,
  home: string,
  isHalfWritten: boolean,
): Promise<boolean> {
  if (isMove(operation)) return applyMove(operation, site).then(() => true);

  // Somebody may have saved the file since the crash, and that cannot be told from half of ours.
  if (isHalfWritten && statsAt(operation.path)?.isFile())
    await new RewindTrash(home, []).copy(operation.path, operation.path);
  return applyChange(operation, site, isHalfWritten);
}
