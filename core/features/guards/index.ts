import type { Feature } from '../../agent/feature';
import type { Shells } from '../../tools/shell/shells';
import { guards } from './guards';
import { spendingLimit, stepLimit } from './limits';
import { progressReport } from './progress-report';
import { replyChecks } from './reply-checks';

export function guardsAndLimits(shells: Shells): Feature[] {
  // First, so that the checks after it do not ask again for the last answer of a turn that it has stopped.
  const loops = guards(({ session }) => shells.tasks(session.id).some(({ status }) => status === 'running'));

  return [
    ...[stepLimit, spendingLimit].map((limit): Feature => ({ ...limit, stage: 'limits' })),
    ...[loops, progressReport(), replyChecks()].map((guard): Feature => ({ ...guard, stage: 'guards' })),
  ];
}
