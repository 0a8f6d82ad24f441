import { settingsAt } from '../../core/agent/workspace-settings';
import { inspectAll } from '../../core/view-models/extensions';
import { withHooks } from './hooks';

export const CLAUDE = '../user-home/.claude';
export const CODEX = '../user-home/.codex';

/** An engine among other agents' files. An object is written as JSON. */
export async function amongFiles(
  given: Record<string, string | object>,
  options: Parameters<typeof withHooks>[1] = {},
) {
  const files = Object.fromEntries(
    Object.entries(given).map(([path, value]) => [
      path,
      typeof value === 'string' ? value : JSON.stringify(value),
    ]),
  );
  const context = await withHooks(undefined, { ...options, files });
  const { engine, project } = context;

  const all = async (kind: string) =>
    (await inspectAll(engine, await settingsAt(engine, project))).states.filter(
      (state) => state.kind === kind && state.origin?.owner !== 'built-in',
    );
  return {
    ...context,
    all,
    /** Runs a turn that the model answers at once. */
    say: (text: string) => {
      context.server.play({ text: 'Done.' });
      return context.ask(text);
    },
    statuses: async (kind: string) =>
      Object.fromEntries((await all(kind)).map(({ name, status }) => [name, status])),
    /** The reason's key for each part that is not honoured, by the part's name. */
    lost: async (kind: string) =>
      Object.fromEntries(
        (await all(kind)).flatMap(({ unhonoured = [] }) =>
          unhonoured.map(({ name, reason }) => [name, reason.key]),
        ),
      ),
    /** The outcome of each command, all in one step. */
    outcomes: async (...commands: string[]) =>
      (await context.calls(...commands.map((command) => ({ name: 'bash', args: { command } })))).map(
        ({ outcome }) => outcome,
      ),
    permissions: async () => (await engine.loadConfig(project)).config.permissions,
  };
}
