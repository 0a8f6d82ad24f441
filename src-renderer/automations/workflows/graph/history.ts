const MAX_STEPS = 200;

/** A pause this long ends a burst of typing. */
const BURST_MS = 1000;

export interface History<State> {
  past: State[];
  present: State;
  future: State[];
  burst?: Burst;
}

/** Changes of one `kind` that follow each other closely are one step. */
interface Burst {
  kind: string;
  time: number;
}

export function startHistory<State>(present: State): History<State> {
  return { past: [], present, future: [] };
}

export function record<State>(history: History<State>, present: State, burst?: Burst): History<State> {
  const last = history.burst;
  const continues = burst && last?.kind === burst.kind && burst.time - last.time < BURST_MS;
  const past = continues ? history.past : [...history.past, history.present].slice(-MAX_STEPS);
  return { past, present, future: [], burst };
}

export function undo<State>(history: History<State>): History<State> {
  const { past, present, future } = history;
  const earlier = past.at(-1);
  return earlier === undefined
    ? history
    : { past: past.slice(0, -1), present: earlier, future: [present, ...future] };
}

export function redo<State>(history: History<State>): History<State> {
  const [later, ...future] = history.future;
  return later === undefined ? history : { past: [...history.past, history.present], present: later, future };
}
