import { setImmediate } from 'node:timers/promises';
import type { Turn } from '../../agent/turn';
import { scriptCalls } from '../../agent/scripted-step';
import { runCalls, type Pipeline } from '../../agent/gate/run-calls';
import type { CallResult } from '../../agent/gate/tool-call';
import { MAX_VALUE_BYTES, type Values } from './values';

/** More would make one line of the log, and one page of the chat, too long. The rest go in the next step. */
const MAX_CALLS = 50;

/** A tool that cuts its output keeps over a third of its limit, so whatever was cut is too large for a value. */
const OUTPUT_BYTES = 3 * MAX_VALUE_BYTES;

/** A call that a node waits for. */
export interface NodeCall {
  name: string;
  args: object;
  /** The node's inputs, which can be too large to repeat in the arguments. */
  values: Values;
  /** For a tool that learns only as it runs which files it reads and writes, by real path. */
  seen: Record<'reads' | 'writes', Set<string>>;
  onStart(call: { step: number; call: string }): void;
  /** Says whether it waits for the user. */
  onAsking(isAsking: boolean): void;
  onEnd(result: CallResult): void;
}

/**
 * Gathers the calls of all the nodes that are ready into one step. Nodes may wait only for each other and
 * for this: once they all do, no more can become ready.
 */
export class Steps {
  private readonly waiting: (NodeCall & { resume(): void })[] = [];
  private readonly paused: (() => Promise<void>)[] = [];
  private running = new Map<string, NodeCall>();

  constructor(
    private readonly turn: Turn,
    private readonly author: { provider: string; model: string },
  ) {}

  /** Resolves when the call's step is over. If the run ends before that step, it never does. */
  call(call: NodeCall): Promise<void> {
    return new Promise((resume) => this.waiting.push({ ...call, resume }));
  }

  /** Runs `work` alone, between steps. The process gets to do something else first, even in a loop with no calls. */
  between<T>(work: () => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => this.paused.push(() => work().then(resolve, reject)));
  }

  /** For a node's own tool. */
  callOf(id: string): NodeCall {
    const call = this.running.get(id);
    if (!call) throw new Error("A node's tool was called by no node");
    return call;
  }

  /** Takes steps until `work` has settled. */
  async drive<T>(work: Promise<T>, pipeline: Pipeline): Promise<T> {
    const settled = Promise.allSettled([work]).then(() => true);
    const unsubscribe = this.turn.session.log.subscribe((event) => {
      if (event.type === 'call.asked' || event.type === 'call.answered')
        this.running.get(event.call)?.onAsking(event.type === 'call.asked');
    });

    try {
      while (!(await Promise.race([settled, setImmediate(false)]))) {
        this.turn.signal.throwIfAborted();

        if (this.paused.length > 0) await this.paused.shift()?.();
        else if (this.waiting.length > 0) await this.takeStep(pipeline);
        else throw new Error("A workflow's nodes wait for each other");
      }
      return await work;
    } finally {
      unsubscribe();
    }
  }

  private async takeStep(pipeline: Pipeline): Promise<void> {
    const { turn } = this;
    const ready = this.waiting.splice(0, MAX_CALLS);
    await pipeline.tools.loadNamed(
      ready.map(({ name }) => name),
      turn.signal,
    );

    // Only neighbours run together.
    const parallel = ready.filter(({ name }) => pipeline.tools.isParallel(name, '{}'));
    const ordered = [...parallel, ...ready.filter((each) => !parallel.includes(each))];
    const calls = scriptCalls(turn, this.author, ordered);

    this.running = new Map(ordered.map((each, index) => [calls[index]?.id ?? '', each]));
    for (const [call, each] of this.running) each.onStart({ step: turn.session.state.step, call });

    const take = (id: string, result: CallResult): void => this.callOf(id).onEnd(result);
    await runCalls(turn, calls, { ...pipeline, reader: { bytes: OUTPUT_BYTES, take } });
    turn.signal.throwIfAborted();
    for (const each of ready) each.resume();
  }
}
