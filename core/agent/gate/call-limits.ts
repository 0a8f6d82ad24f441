import { phrase } from '../../../resources/translations';
import { confinementOf } from '../../permissions/confinement';
import { opensRepository } from '../../permissions/cover';
import { rootOf } from '../../permissions/extra-folders';
import { guardedFetch } from '../../permissions/network';
import { judge, type Policy } from '../../permissions/policy';
import type { Verdict } from '../../permissions/verdict';
import type { HostAccess, ToolContext } from '../../tools/tool';
import type { Confine } from '../../sandbox/sandbox';
import { Denial, type GateServices, type ToolCall } from './tool-call';
import { ownerOf, type Turn } from '../turn';
import type { RunningCall } from '../call-hooks';
import type { HostGate } from './host-gate';

/** Enforces the policy while a call runs: in a search, in a fetch and in the sandbox. */

/** The folder that a search starts in has passed the gate, so only rules and secrets still hold a file back. */
export function searchChecks(
  policy: Policy,
  tool: string,
): Pick<ToolContext, 'mayRead' | 'mayEmbed' | 'mayList' | 'isInWorkingFolders'> {
  const judgeRead = (target: string): Verdict => judge(policy, tool, [{ kind: 'read', target }]);

  return {
    isInWorkingFolders: (target) => rootOf(policy, target) !== undefined,
    mayList: (target) => judgeRead(target).decision !== 'deny',
    mayEmbed: (target) => judgeRead(target).decision === 'allow',
    mayRead(target) {
      const { decision, rules } = judgeRead(target);
      return decision === 'allow' || (decision === 'ask' && rules.length > 0);
    },
  };
}

export function networkOf(send: typeof fetch, hosts: HostAccess): Pick<ToolContext, 'fetch' | 'hosts'> {
  const fetch = guardedFetch(send, async (host) => {
    if (!(await hosts.allows(host))) throw new Denial(phrase('reason.hostRefused', { host }));
  });
  return { fetch, hosts };
}

export function confineBy(
  turn: Turn,
  call: ToolCall,
  policy: Policy,
  { touches, readOnly }: Pick<RunningCall, 'touches' | 'readOnly'>,
  { sandbox, shells, hosts }: GateServices & { hosts: HostGate },
): Confine {
  return async (launch, folders) => {
    const over = new AbortController();
    const access = hosts.open(turn, call, over.signal);
    const confined = await sandbox.confine(
      {
        ...confinementOf(policy, touches),
        sessionId: ownerOf(turn).id,
        readOnly,
        opensRepository: (dotGit) => opensRepository(touches, dotGit),
        allowsHost: access.allows,
        async closedPorts() {
          const { others } = await shells.ports([turn.session.id, ownerOf(turn).id]);
          const decisions = await Promise.all(others.map((port) => access.decisionOn(`localhost:${port}`)));
          return others.filter((_, index) => decisions[index] !== 'allow');
        },
      },
      launch,
      folders,
    );

    const release = (): Promise<string[]> => {
      over.abort();
      return confined.release();
    };
    return { ...confined, release };
  };
}
