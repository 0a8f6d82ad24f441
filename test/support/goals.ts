import { goalReport } from '../../core/features/goals';
import { startEngine, type Options } from './engine';

/** The check passes once `answer.txt` says 42, and runs every test that is there. */
export const PROJECT = {
  'answer.txt': '41\n',
  'check.sh': 'for t in tests/*.sh; do [ ! -f "$t" ] || sh "$t" || exit 1; done\n',
  'tests/answer.sh': 'grep -q 42 answer.txt || { echo "expected 42"; exit 1; }\n',
};
export const CHECK = 'sh check.sh';

export const DONE = { text: 'It is done, and all is well.' };

export function runs(command: string) {
  return { calls: [{ name: 'bash', args: { command } }] };
}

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
