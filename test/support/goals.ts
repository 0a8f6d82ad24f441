import { goalReport } from '../../core/features/goals';
import { startEngine, type Options } from './engine';
import { CHECK, PROJECT } from './goal-project';

export async function startGoals(options: Options = {}) {
  const started = await startEngine({ files: PROJECT, mode: 'bypass', ...options });
  const { engine, session, server } = started;

  return {
    ...started,
    pursue: async (goal: object = {}) => {
      const whole = 'criteria' in goal ? goal : { command: CHECK, ...goal };
      return (await engine.turns.start(session, 'Fix it', [], { goal: whole })).ended;
    },
    report: () => goalReport(session),
    /** The text of the last message of a request. */
    told: (request = -1): string => server.requests.at(request).body.messages.at(-1).content,
  };
}
