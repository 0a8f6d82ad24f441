import { stringify } from 'yaml';
import { readEvents, startEngine, until, type Options } from './engine';
import { writeFiles } from './scratch';

export const FLOW = '.cairn/workflows/flow.yaml';

/** A node that runs a line of `sh`, which gets the arguments as `$1` and on. */
export function sh(line: string, args: unknown[] = [], more: any = {}) {
  return {
    type: 'program',
    ...more,
    with: { program: 'sh', args: ['-c', line, 'sh', ...args], ...more.with },
  };
}

export function tool(name: string, written: object, from?: object) {
  return { type: 'tool', tool: name, with: written, from };
}

export function output(source: string | string[]) {
  return { type: 'output', from: { value: source } };
}

/** An engine whose project has a workflow named `flow` with these nodes. */
export async function startFlow(nodes: object, options: Options = {}) {
  const started = await startEngine({
    ...options,
    files: { [FLOW]: stringify({ nodes }), ...options.files },
  });
  const { engine, project: folder } = started;

  const start = (inputs = {}, name = 'flow') =>
    engine.call('workflow.run', { folder, name, inputs, mode: options.mode ?? 'bypass' });

  const ending = async (id: string) => {
    await until(() => !engine.turns.isRunning(id));
    const session = await engine.sessions.get(id);
    const events = readEvents(session.log.path);
    const { output: json } = events.findLast(({ type }) => type === 'turn.ended');
    const state = await engine.call('workflow.state', { id });
    return {
      ...state,
      id,
      session,
      events,
      values: json && JSON.parse(json),
      why: state.error?.values?.detail,
    };
  };

  return {
    ...started,
    start,
    /** Waits for the run's turn to end. `values` are its whole outputs, and `why` is what a failed node said. */
    ending,
    run: async (inputs = {}, name = 'flow') => ending(await start(inputs, name)),
    resume: (id: string, corrections = {}) =>
      engine.call('workflow.resume', { id, ...corrections }).then(() => ending(id)),
    rewrite: (changed: object) => writeFiles(folder, { [FLOW]: stringify({ nodes: changed }) }),
  };
}
