import type { Phrase } from '../../resources/translations';
import { commandsOf } from '../agent/feature';
import { placeAt } from '../agent/place';
import type { View } from '../mirror/protocol';
import type { Services } from './services';

export interface SlashCommands {
  commands: { name: string; description: Phrase; argument?: Phrase }[];
}

/** The engine's part of the `/` menu. */
export async function slashView(services: Services): Promise<View<SlashCommands>> {
  const commands = [...(await commandsOf(services.features, await placeAt(services, null)))].map(
    ([name, { description, argument }]) => ({
      name,
      description,
      argument,
    }),
  );
  return { state: { commands }, close: () => {} };
}
