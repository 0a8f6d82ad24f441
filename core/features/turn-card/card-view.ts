import type { Services } from '../../agent/services';
import { withServices, type View } from '../../mirror/protocol';
import { splitKey } from '../../session/live-view';
import { checkOf, type TodoCheck } from '../../session/todo-check';
import type { Evidence } from '../../session/events';
import { readGoals, reportOf, type GoalReport } from '../goals';
import {
  changedFileOf,
  changedPaths,
  folderOf,
  leftOutOf,
  nameIn,
  notesOf,
  recordView,
  type ChangedFile,
  type ChangeRecord,
  type FileHistory,
  type LiveRecord,
} from '../history';
import { deedsOf, type Deeds, type LastingCall } from './deeds';
import { undoneAmong } from './undone';

/** The rest are in Changes. */
const MAX_FILES = 8;
const MAX_UNKEPT_NAMED = 5;

export type CardServices = Pick<Services, 'sessions'> & { history: FileHistory };

export type CardFile = ChangedFile & { isUndone: boolean; isFolder: boolean };

interface Files {
  /** What the turn itself did to them, whatever later turns have done. */
  files: CardFile[];
  fileCount: number;
  /** How many of them the user has since put back. */
  undoneCount: number;
  /** The paths that changed, or may have, and of which no copy was kept. */
  unkept: { names: string[]; count: number };
}

export interface TurnCard extends Files {
  /** `isStale` is set once files have changed after a check. */
  checks: { evidence: Evidence; check?: TodoCheck; isStale: boolean }[];
  lasting: LastingCall[];
  /** The goals that it worked towards: more than one if the user replaced a goal during the turn. */
  goals: GoalReport[];
  /** Whether its copies have left the file history. */
  isExpired: boolean;
}

// oxlint-disable-next-line typescript/explicit-function-return-type -- both ends take their types from this table
export function turnCardSurface(services: CardServices) {
  return { views: withServices(services, { turnCard: turnCardView }), commands: {} };
}

/** What a turn that has ended did. The key is `SESSION/TURN`. */
async function turnCardView({ sessions, history }: CardServices, key: string): Promise<View<TurnCard>> {
  const [id, turn] = splitKey(key);
  const session = await sessions.get(id);

  // Every card is read again at each change of a later turn, which mostly leaves it as it is.
  let deeds: { start: number; known: Deeds } | undefined;
  let files: { basis: string; known: Files } | undefined;
  let goals: { basis: string; known: GoalReport[] } | undefined;

  const goalsOf = async (start: number): Promise<GoalReport[]> => {
    const basis = [start, session.state.goalEvents?.seq].join();
    if (goals?.basis === basis) return goals.known;

    const own = (await readGoals(session)).filter(({ turns }) => turns.includes(turn));
    goals = { basis, known: own.map((goal) => reportOf(goal, turn)) };
    return goals.known;
  };

  const filesOf = async (record: ChangeRecord, own: ChangeRecord['changes']): Promise<Files> => {
    const folder = await folderOf(session);
    const all = changedPaths(own).sort((a, b) => (a.path < b.path ? -1 : 1));
    const undone = undoneAmong(all, record.changes);
    const store = all.length > 0 ? (await history.keeper()).store : undefined;

    const listed: CardFile[] = [];
    for (const change of all.slice(0, MAX_FILES)) {
      const isFolder = change.last?.kind === 'folder';
      listed.push({
        ...(await changedFileOf(change, folder, store)),
        isUndone: undone.has(change),
        isFolder,
      });
    }

    const lost = all.filter(
      ({ first, changes }) => changes.length > 0 && first?.kind === 'file' && !first.hash,
    );
    const unkept = [...new Set([...lost.map(({ path }) => path), ...leftOutOf(record, turn)])];
    const names = unkept.slice(0, MAX_UNKEPT_NAMED).map((path) => nameIn(folder, path));
    return {
      files: listed,
      fileCount: all.length,
      undoneCount: undone.size,
      unkept: { names, count: unkept.length },
    };
  };

  const read = async (live: LiveRecord): Promise<TurnCard> => {
    const record = await live.record();

    // By `seq`, because a rewound turn's changes stay and its number is used again.
    const start = record.turns.find((mark) => mark.turn === turn)?.seq ?? Infinity;
    const own = record.changes.filter(({ by, seq }) => by?.turn === turn && seq > start);
    const usersLast = record.changes.findLast(({ by }) => !by)?.seq;

    const basis = [
      start,
      own.length,
      usersLast,
      leftOutOf(record, turn).length,
      record.relocations.length,
    ].join();
    if (files?.basis !== basis) files = { basis, known: await filesOf(record, own) };
    if (deeds?.start !== start) deeds = { start, known: await deedsOf(sessions, session, turn, start) };

    const { filesChangedAt, filesWith } = session.state;
    const reports = await goalsOf(start);
    const isRound = ({ call }: Evidence): boolean =>
      reports.some(({ rounds }) => rounds.some((round) => round.call === call));
    return {
      ...files.known,
      goals: reports,
      checks: deeds.known.checks
        .filter((evidence) => !isRound(evidence))
        .map((evidence) => ({
          evidence,
          check: checkOf({ evidence }),
          isStale: Math.max(filesChangedAt, filesWith?.through ?? 0) > evidence.seq,
        })),
      lasting: deeds.known.lasting,
      isExpired: start < (await notesOf(session.folder).read()).expiredBefore,
    };
  };
  return recordView(session, read, (refresh) =>
    session.log.subscribe(({ type }) => type === 'goal.compared' && refresh()),
  );
}
