import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { openWindow, startEngine, until, type Options } from './engine';
import { treeOf } from './history';
import type { Reply, SeenRequest } from './model-server';

type Step = Reply | ((request: SeenRequest) => Reply);

export const TASK = 'Do the task';

/** Attempts ask in no fixed order, so each model has a script of its own. One that has run out says its name. */
export function byModel(scripts: Record<string, Step[]>) {
  return (request: SeenRequest): Reply => {
    const { model } = request.body;
    const step = scripts[model]?.shift() ?? { text: `${model} is done.` };
    return typeof step === 'function' ? step(request) : step;
  };
}

/** Waits until a session's copies have been deleted, which no command waits for. */
export function cleared(sessionFolder: string) {
  return until(() => readdirSync(join(sessionFolder, 'copies')).length === 0);
}

export const models = (...names: string[]) => names.map((model) => ({ model }));

/** An engine whose session can compare the models that have a script. */
export async function startCompare(scripts: Record<string, Step[]>, options: Options = {}) {
  const context = await startEngine({ mode: 'bypass', replies: byModel(scripts), ...options });
  const { engine, project } = context;

  const inSession = (session = context.session) => {
    const { id } = session;
    const idle = async () => {
      while (engine.turns.isRunning(id)) await once(engine.turns, 'changed');
    };
    const attempt = (index: number) => session.state.comparisons.at(-1).attempts[index].session;
    const begin = (more: object = {}, names = Object.keys(scripts)) =>
      engine.call('session.message', { id, text: TASK, compare: { models: models(...names), ...more } });

    return {
      idle,
      begin,
      attempt,
      compare: (...args: Parameters<typeof begin>) => begin(...args).then(idle),
      copyOf: async (index: number) => (await engine.sessions.get(attempt(index))).state.copy,
      keep: (index: number) => engine.call('compare.keep', { id, attempt: attempt(index) }),
      board: async (turn = session.state.comparisons.at(-1).turn) =>
        (await openWindow(engine)).view('comparison', `${id}/${turn}`),
    };
  };

  return {
    ...context,
    ...inSession(),
    inSession,
    tree: () => treeOf(project),
    read: (name: string) => readFileSync(join(project, name), 'utf8'),
    requestsOf: (model: string) => context.server.requests.filter(({ body }) => body.model === model),
  };
}
