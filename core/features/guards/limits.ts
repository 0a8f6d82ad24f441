import { phrase, type Phrase } from '../../../resources/translations';
import { amountText } from '../../../resources/translations/cost-text';
import type { TurnEnd } from '../../session/events';
import type { Feature } from '../../agent/feature';

function pause(message: Phrase): TurnEnd {
  return { outcome: 'limit', problem: { message, remedy: 'retry' } };
}

export const stepLimit: Feature = {
  beforeStep: ({ config }, taken) =>
    taken < config.maxSteps ? undefined : pause(phrase('turn.stepLimit', { count: taken })),
};

/** A step's cost is known only afterwards, so a session can pass its limit by one step, and by one of each subagent. */
export const spendingLimit: Feature = {
  beforeStep({ config: { maxCost }, session }) {
    const { state } = session.root;
    const { cost } = state.spend;
    if (maxCost === undefined || cost - state.costAtPause < maxCost) return undefined;
    return pause(phrase('turn.costLimit', { cost: amountText(cost), limit: maxCost }));
  },
};
