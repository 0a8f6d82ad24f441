import { formatByName } from '../../documents/formats';
import { timeSlicer } from '../../files/time-slicer';
import type { ComparisonRecord } from '../../session/comparisons';
import type { Version } from '../../session/file-change';
import type { Session } from '../../session/session';
import { checkFilesAmong } from '../goals';
import {
  diffBytes,
  diffFile,
  isMove,
  nameIn,
  readChangeRecord,
  type ChangedFile,
  type OpenChange,
} from '../history';
import { bytesOf, differencesOf, type Difference, type Side } from './differences';
import { placesOf } from './places';
import type { AttemptChanges } from './view-types';

/** These are logged and sent to windows. Nobody reads more. */
const MAX_LISTED = 200;
const MAX_NAMED = 20;

/** A larger file is diffed only when it is opened, and the list gives its bytes. */
const MAX_COUNTED_BYTES = 256 * 1024;

/** Logs what an attempt has changed, so that the scoreboard outlasts the copies. */
export async function measure(attempt: Session, comparison: ComparisonRecord): Promise<void> {
  const differences = await differencesFor(attempt, comparison);
  const { notBrought } = await differences.leftBehind();
  const all = differences.list.filter(isOfFile);
  const { folder, check = '' } = comparison;

  // A new test takes nothing away from the check, but a new config can.
  const added = new Set(all.filter(({ before }) => !isFile(before)).map(({ path }) => path));
  const touched = await checkFilesAmong(
    folder,
    check,
    all.map(({ path }) => path),
  );
  const tests = touched.filter(({ path, role }) =>
    role === 'test' ? !added.has(path) : check !== '' && role !== 'input',
  );

  const changes: AttemptChanges = {
    files: [],
    total: all.length,
    added: 0,
    removed: 0,
    changedTests: tests.slice(0, MAX_NAMED).map(({ path }) => nameIn(folder, path)),
    notBrought: { ...notBrought, names: notBrought.names.slice(0, MAX_NAMED) },
  };
  const pauseIfDue = timeSlicer();

  for (const difference of all.slice(0, MAX_LISTED)) {
    const { path } = difference;
    const size = await sizeOf(difference);
    changes.files.push({ path, name: nameIn(folder, path), kind: kindOf(difference), size });
    if (size && 'added' in size) {
      changes.added += size.added;
      changes.removed += size.removed;
    }
    await pauseIfDue();
  }
  await attempt.record({ type: 'attempt.measured', changes, ignorable: true });
}

/** One file, from the folder as it was copied to the attempt's copy. */
export async function reviewIn(
  attempt: Session,
  comparison: ComparisonRecord,
  path: string,
): Promise<OpenChange> {
  const difference = (await differencesFor(attempt, comparison)).list.find((each) => each.path === path);
  if (!difference) return { review: null };

  const [before, after] = await Promise.all([bytesOf(difference.before), bytesOf(difference.after)]);
  const diff = before && after && (await diffFile(path, before, after));
  const basis = difference.after?.hash ?? '';
  return {
    review: { diff, isBinary: !diff, basis, canRevert: false, isEditedSince: false, isUncertain: false },
  };
}

export async function differencesFor(
  attempt: Session,
  comparison: ComparisonRecord,
): ReturnType<typeof differencesOf> {
  const index = comparison.attempts.findIndex(({ session }) => session === attempt.id);
  const recorded = new Map<string, Version>();

  for (const change of (await readChangeRecord(attempt)).changes) {
    const [path, before] = isMove(change) ? [change.to, null] : [change.path, change.before];
    if (!recorded.has(path)) recorded.set(path, before);
  }
  return differencesOf(placesOf(attempt.root, comparison), index, recorded);
}

function isFile(side: Side | null): boolean {
  return side !== null && side.kind !== 'folder';
}

function isOfFile({ before, after }: Difference): boolean {
  return isFile(before) || isFile(after);
}

function kindOf({ before, after }: Difference): ChangedFile['kind'] {
  if (!isFile(before)) return 'added';
  return isFile(after) ? 'modified' : 'removed';
}

async function sizeOf({ path, before, after }: Difference): Promise<ChangedFile['size']> {
  const bytes = after?.size ?? before?.size ?? 0;
  if (Math.max(bytes, before?.size ?? 0) > MAX_COUNTED_BYTES || formatByName(path)) return { bytes };

  const [old, current] = await Promise.all([bytesOf(before), bytesOf(after)]);
  const diff = old && current && (await diffBytes(old, current));
  return diff ? { added: diff.added, removed: diff.removed } : { bytes };
}
