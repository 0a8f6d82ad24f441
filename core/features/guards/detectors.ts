import type { StringKey } from '../../../resources/translations';
import type { PastCall } from './past-call';

/** How many of the latest calls a detector sees. */
export const WINDOW = 20;

/** Two web searches with this share of their pages in common have found the same. */
const SAME_PAGES = 0.8;

export interface Detector {
  notice: StringKey;
  /** Both count calls. */
  nudgeAt: number;
  stopAt: number;
  advice: string;
  /** Set where it takes an unchanged result for no progress, which is only a guess among opaque calls. */
  trustsResults?: boolean;
  /** The calls that make up the loop that `last`, the newest of `calls`, is part of. */
  find(calls: PastCall[], last: PastCall): PastCall[];
}

/** Where two see the same loop, the first speaks. */
export const DETECTORS: Detector[] = [
  {
    notice: 'guard.deniedAgain',
    nudgeAt: 2,
    stopAt: 3,
    advice: 'You asked again for what was just denied. Go on without it, or tell the user what you need.',
    find(calls, last) {
      // Another try at the same file counts too, unless the user has said something new about it.
      const isSameWish = ({ call, tool, subject, step, result }: PastCall): boolean =>
        call === last.call ||
        (tool === last.tool &&
          subject !== '' &&
          subject === last.subject &&
          step < last.step &&
          result === last.result);
      return runOf(sinceProgress(calls).filter(isSameWish), ({ outcome }) => outcome === 'denied');
    },
  },
  {
    notice: 'guard.invalidArguments',
    nudgeAt: 2,
    stopAt: 4,
    advice:
      "Your calls keep being invalid in the same way. Read the error and the tool's schema, and fix the call.",
    find: (calls, last) =>
      runOf(ofTool(calls, last), ({ outcome, result }) => outcome === 'invalid' && result === last.result),
  },
  {
    notice: 'guard.repeat',
    trustsResults: true,
    nudgeAt: 3,
    stopAt: 5,
    advice:
      'You keep making the same call and getting the same result. Use that result, or try something else.',
    find: (calls, last) => (isWait(last) ? [] : runOf(calls, (call) => isSame(call, last))),
  },
  {
    notice: 'guard.idleWait',
    nudgeAt: 5,
    stopAt: 10,
    advice: 'You keep waiting, but nothing changes and no task is running. Find out why, or tell the user.',
    find(calls, last) {
      const sinceNews = calls.slice(calls.findLastIndex((_, index) => isNew(calls, index)));
      return isWait(last) ? runOf(sinceNews.filter(isWait), ({ isBusy }) => !isBusy) : [];
    },
  },
  {
    notice: 'guard.alternation',
    trustsResults: true,
    nudgeAt: 6,
    stopAt: 10,
    advice:
      'You are going back and forth between two calls, and end up where you were. Try another approach.',
    find(calls, last) {
      const [plain, undone] = [inTurns(calls), undoings(calls, last)];
      return plain.length >= undone.length ? plain : undone;
    },
  },
  {
    notice: 'guard.sameError',
    trustsResults: true,
    nudgeAt: 6,
    stopAt: 12,
    advice: 'This tool keeps failing in the same way. Find the cause before you call it again.',
    find: (calls, last) =>
      runOf(
        ofTool(sinceProgress(calls), last),
        ({ outcome, failure }) => outcome === 'error' && failure === last.failure,
      ),
  },
  {
    notice: 'guard.fruitlessSearch',
    nudgeAt: 7,
    stopAt: 12,
    advice:
      'Your searches keep finding nothing. List the folder or read a file to see what is there, or accept that it is not.',
    find: (calls) =>
      runOf(calls, ({ activity }) => activity?.kind === 'search' && activity.found.length === 0),
  },
  {
    notice: 'guard.sameTopic',
    nudgeAt: 5,
    stopAt: 10,
    advice: 'Your web searches keep finding the same pages. Read them, or answer with what you have.',
    find: (calls, last) =>
      last.activity?.kind === 'webSearch'
        ? runOf(ofTool(calls, last), (call) => overlap(foundBy(call), foundBy(last)) >= SAME_PAGES)
        : [],
  },
  {
    notice: 'guard.recurrence',
    trustsResults: true,
    nudgeAt: 5,
    stopAt: 10,
    advice: 'You keep coming back to one call, and its result does not change. Use what you have.',
    find: (calls, last) => (isWait(last) ? [] : sinceProgress(calls).filter((call) => isSame(call, last))),
  },
];

function isSame(one: PastCall, other: PastCall): boolean {
  return one.call === other.call && one.result === other.result;
}

function isWait({ activity }: PastCall): boolean {
  return activity?.kind === 'wait';
}

function isNew(calls: PastCall[], index: number): boolean {
  const call = calls[index];
  return call !== undefined && !calls.slice(0, index).some((earlier) => isSame(earlier, call));
}

function ofTool(calls: PastCall[], { tool }: PastCall): PastCall[] {
  return calls.filter((call) => call.tool === tool);
}

/** The unbroken run at the end. */
function runOf(calls: PastCall[], belongs: (call: PastCall, index: number) => boolean): PastCall[] {
  return calls.slice(calls.findLastIndex((call, index) => !belongs(call, index)) + 1);
}

/** From the latest progress on: a new change, a new result for an old call, or a wait for work that is running. */
function sinceProgress(calls: PastCall[]): PastCall[] {
  const latest = calls.findLastIndex((call, index) => {
    if (isWait(call) && call.isBusy) return true;

    const isChange = call.mayChange && call.outcome === 'ok';
    const wasMadeBefore = calls.slice(0, index).some((earlier) => earlier.call === call.call);
    return (isChange || wasMadeBefore) && isNew(calls, index);
  });
  return calls.slice(Math.max(0, latest));
}

/** The run of A, B, A, B at the end. A wait and a look are the idle detector's to judge. */
function inTurns(calls: PastCall[]): PastCall[] {
  const [a, b] = calls.slice(-2);
  if (!a || !b || isSame(a, b) || isWait(a) || isWait(b)) return [];
  return runOf(calls, (call, index) => isSame(call, (calls.length - index) % 2 === 0 ? a : b));
}

/** Two changes to one thing that take turns, whatever tests and reads come between them. */
function undoings(calls: PastCall[], last: PastCall): PastCall[] {
  const changes = ofTool(calls, last).filter(({ mayChange, outcome }) => mayChange && outcome === 'ok');
  const [before, latest] = changes.slice(-2);

  const isUndoing = latest === last && before?.subject === last.subject && before.call !== last.call;
  return isUndoing ? inTurns(changes) : [];
}

function foundBy({ activity }: PastCall): string[] {
  return activity?.kind === 'webSearch' ? activity.found : [];
}

function overlap(some: string[], others: string[]): number {
  const most = Math.max(some.length, others.length);
  return most === 0 ? 1 : some.filter((each) => others.includes(each)).length / most;
}
