import { z } from 'zod';
import { routingChanges, routingWithout } from '../config/routing-changes';
import type { ModelChoice, Routing } from '../config/schema';
import type { ScheduleEntry } from '../features/schedules';
import { command } from '../mirror/protocol';
import { announcer } from './settings-commands';
import type { ViewServices } from './view-services';

const named = z.object({ name: z.string() });

/** What would be left pointing at a provider if it were removed. */
export interface ProviderUses {
  /** Its models in Routing. */
  routes: string[];
  schedules: string[];
  sessions: number;
}

// oxlint-disable-next-line typescript/explicit-function-return-type -- both ends take their types from this table
export function providerRemoval(services: ViewServices) {
  const { providers, sessions } = services;

  const find = async (
    name: string,
  ): Promise<{
    routing: Routing;
    isOn: (choice: Partial<ModelChoice>) => boolean;
    schedules: ScheduleEntry[];
  }> => {
    const { routing } = (await services.loadConfig(null)).config;
    const usual = await providers.defaultName();
    const isOn = ({ provider = usual }: Partial<ModelChoice>): boolean => provider === name;

    const schedules = await (await services.schedules.open()).list();
    return { routing, isOn, schedules: schedules.filter(({ model }) => model && isOn(model)) };
  };

  const remove = async (name: string, successor?: Required<ModelChoice>): Promise<void> => {
    const { routing, isOn, schedules } = await find(name);
    await providers.remove(name, successor, routingChanges(routing, routingWithout(routing, isOn).rest));
    await (await services.schedules.open()).useDefaultModel(schedules.map(({ id }) => id));
  };

  return {
    'provider.uses': command(named, async ({ name }): Promise<ProviderUses> => {
      const { routing, isOn, schedules } = await find(name);
      return {
        routes: routingWithout(routing, isOn).models,
        schedules: schedules.map((each) => each.name),
        sessions: (await sessions.index.all()).filter(({ model }) => model && isOn(model)).length,
      };
    }),

    /** Takes its models out of Routing and of schedules too. `successor` is the default after it, if it was that. */
    'provider.remove': command(
      named.extend({
        successor: z.object({ provider: z.string(), model: z.string().trim().min(1) }).optional(),
      }),
      ({ name, successor }) => announcer(services)(remove(name, successor)),
    ),
  };
}
