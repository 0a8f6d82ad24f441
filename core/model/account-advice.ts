import type { StringKey, Values } from '../../resources/translations';
import { presetAt, PRESETS, WORKSPACE_HEADER } from './presets';
import type { Endpoint } from './providers';

export interface Advice {
  kind: 'auth' | 'balance';
  key: StringKey;
  values?: Values;
}

/** GLM's codes for a plan that has ended, and for a key that belongs to another product. */
const NOT_ON_THIS_PLAN = /"13(09|15)"/;

/** Better words for a refusal whose cause is the set-up: a missing workspace, or the wrong one of a vendor's URLs. */
export function adviceOn({ baseUrl, apiKey = '' }: Endpoint, kind: string, said: string): Advice | undefined {
  if (said.includes(WORKSPACE_HEADER)) return { kind: 'auth', key: 'model.needsWorkspace' };

  const preset = presetAt(baseUrl);
  if (!preset) return undefined;

  if (preset.plan) {
    const { vendor, keyPrefix = '' } = preset.plan;
    const values = { plan: preset.label, preset: vendor };
    if (kind === 'auth' && !apiKey.startsWith(keyPrefix)) return { kind, key: 'model.notPlanKey', values };

    const isUncovered = kind === 'balance' || NOT_ON_THIS_PLAN.test(said);
    return isUncovered ? { kind: 'balance', key: 'model.notOnPlan', values } : undefined;
  }

  const plans = PRESETS.filter(({ plan }) => plan?.vendor === preset.id);
  const prefix = plans[0]?.plan?.keyPrefix;
  const values = {
    plan: plans.map(({ label }) => label).join(' / '),
    preset: plans.map(({ id }) => id).join(' / '),
  };

  if (kind === 'auth' && prefix && apiKey.startsWith(prefix)) return { kind, key: 'model.planKey', values };
  // Where a plan's keys look like any other, only the user knows whether they subscribe.
  if (kind === 'balance' && plans.length > 0 && !prefix) return { kind, key: 'model.balanceOrPlan', values };
  return undefined;
}
