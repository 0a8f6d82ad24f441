import { z } from 'zod';
import type { Services } from '../../agent/services';
import { command, type View } from '../../mirror/protocol';
import { liveView, onChange } from '../../session/live-view';
import { installPlugin } from './install-plugin';
import { addMarketplace, refreshMarketplace, removeMarketplace } from './marketplace-changes';
import { browseMarketplaces, type Looks, type Shelf } from './marketplace-offers';

const named = z.object({ name: z.string() });
const sourced = z.object({ from: z.string().trim().min(1) });

// oxlint-disable-next-line typescript/explicit-function-return-type -- both ends take their types from this table
export function pluginsSurface(services: Pick<Services, 'home' | 'env' | 'fetch' | 'settings'>) {
  const announce = <T>(change: Promise<T>): Promise<T> =>
    change.finally(() => services.settings.emit('changed'));

  // Any change of settings reads the view again. Only opening it, or a refresh, reads each plugin's manifest.
  const looks: Looks = new Map();
  const marketplaces = (): Promise<View<{ shelves: Shelf[] }>> => {
    looks.clear();
    return liveView(
      async () => ({ shelves: await browseMarketplaces(services, looks) }),
      (refresh) => onChange([services.settings], refresh),
    );
  };

  const commands = {
    'plugin.install': command(
      sourced.extend({ plugin: z.string().optional(), accepted: z.string().optional() }),
      (source) => announce(installPlugin(services, source)),
    ),
    'marketplace.add': command(sourced, ({ from }) => announce(addMarketplace(services, from))),
    'marketplace.refresh': command(named, ({ name }) =>
      announce(refreshMarketplace(services, name).finally(() => looks.clear())),
    ),
    'marketplace.remove': command(named, ({ name }) => announce(removeMarketplace(services, name))),
  };
  return { views: { marketplaces }, commands };
}
