import type { Phrase } from '../../resources/translations';
import type { View } from '../mirror/protocol';
import type { Services } from './services';

export interface SlashCommands {
  commands: { name: string; description: Phrase; argument?: Phrase }[];
}

/** The engine's part of the `/` menu. */
export function slashView(services: Services): View<SlashCommands> {
  const commands = [...services.commands()].map(([name, { description, argument }]) => ({
    name,
    description,
    argument,
  }));
  return { state: { commands }, close: () => {} };
}
