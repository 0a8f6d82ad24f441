import type { CardServices, turnCardSurface } from './card-view';

export type { CardFile, TurnCard } from './card-view';

/** The card that ends a turn which changed something. */
export function turnCard(services: CardServices): { surface(): Promise<ReturnType<typeof turnCardSurface>> } {
  return { surface: async () => (await import('./card-view')).turnCardSurface(services) };
}
