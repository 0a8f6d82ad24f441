import { onTestFinished } from 'vitest';
import type { Answer, ApprovalRequest } from '../../core/permissions/approval-broker';
import { loopbackOnly, startEngine, until, type Options } from './engine';
import { SHANNON_KEY, startShannon } from './shannon-server';

export function callDelegate(args: object = {}) {
  return { calls: [{ name: 'cloud_delegate', args: { task: 'Survey the field', ...args } }] };
}

/** An engine with one remote, `cloud`, whose user is the test. `rest` is the rest of the config. */
export async function startDelegator(
  remote: { url: string; [setting: string]: unknown },
  { key = SHANNON_KEY, rest = {}, host, ...options }: Options & { key?: string; rest?: object } = {},
) {
  const asked: ApprovalRequest[] = [];
  const setup = await startEngine({
    mode: 'bypass',
    ...options,
    config: JSON.stringify({ remotes: { cloud: { apiKeyEnv: 'CLOUD_KEY', ...remote } }, ...rest }),
    host: {
      env: { CLOUD_KEY: key },
      fetch: (input, init) => loopbackOnly(setup.server.origin, remote.url)(input, init),
      approve: async (request) => (asked.push(request), { decision: 'defer' }),
      ...host,
    },
  });

  let answered = 0;
  return {
    ...setup,
    asked,
    /** Starts a turn in which the model delegates, and has one more reply ready for a failure. */
    delegate: (args?: object) => {
      setup.server.play(callDelegate(args), { text: 'It went wrong.' });
      return setup.ask('Go');
    },
    /** Answers the next request, and gives it. */
    answer: async (answer: Answer) => {
      const request = await until(() => asked[answered]);
      answered++;
      setup.engine.approvals.answer(request.id, answer);
      return request;
    },
    result: () => setup.events('call.finished').at(-1),
    milestones: (): string[] =>
      setup
        .events('call.progressed')
        .flatMap(({ progress }) => (progress.isMilestone ? [progress.message] : [])),
  };
}

export async function startWithShannon(remote: object = {}, options?: Parameters<typeof startDelegator>[1]) {
  const shannon = await startShannon();
  onTestFinished(shannon.close);

  return {
    ...(await startDelegator({ kind: 'shannon', url: shannon.origin, ...remote }, options)),
    shannon,
    /** The task, once its stream is being read. */
    streaming: () => until(() => shannon.tasks.find(({ readers }) => readers.size > 0)),
  };
}
