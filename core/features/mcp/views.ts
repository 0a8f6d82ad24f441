import { z } from 'zod';
import { setEnabled } from '../../agent/extension-state';
import type { Services } from '../../agent/services';
import { userConfigPath } from '../../config/layers';
import { UserError } from '../../errors/user-error';
import { command, type View } from '../../mirror/protocol';
import { knownKeys } from '../../model/providers';
import { liveView, onChange } from '../../session/live-view';
import { ownServers } from './add-servers';
import { editServer, readServer } from './edit-server';

/** A server that was removed since Cairn started. */
export interface Removed {
  putBack: () => Promise<void>;
  wasOff: boolean;
}

const named = z.object({ name: z.string() });

// oxlint-disable-next-line typescript/explicit-function-return-type -- both ends take their types from this table
export function mcpSurface(
  services: Pick<Services, 'home' | 'env' | 'secrets' | 'settings' | 'loadConfig'>,
  removed: Map<string, Removed>,
) {
  const { home, settings } = services;
  const keys = async (): Promise<string[]> => knownKeys((await services.loadConfig(null)).config, services);

  const removedServers = (): Promise<View<{ names: string[] }>> =>
    liveView(
      () => ({ names: [...removed.keys()] }),
      (refresh) => onChange([settings], refresh),
    );

  const commands = {
    'mcp.read': command(named, async ({ name }) => readServer(home, name, await keys())),

    'mcp.edit': command(
      named.extend({ opened: z.string(), edited: z.string(), carriesOver: z.boolean().optional() }),
      async (edit) => {
        await editServer(home, edit, await keys());
        settings.emit('changed');
      },
    ),

    'mcp.restore': command(named, async ({ name }) => {
      const server = removed.get(name);
      if (!server) throw new UserError('extensions.changed', { name });
      if (Object.hasOwn(await ownServers(home), name))
        throw new UserError('mcp.restore.taken', { name, path: userConfigPath(home) });

      await setEnabled(home, { kind: 'mcp', name }, !server.wasOff);
      await server.putBack();
      removed.delete(name);
      settings.emit('changed');
    }),
  };
  return { views: { removedServers }, commands };
}
