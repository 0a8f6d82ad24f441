import { z } from 'zod';
import type { Services } from '../../agent/services';
import { command } from '../../mirror/protocol';
import { drawDiagram } from './diagrams';
import { findFile, imageOf } from './named-files';

const MAX_NAMES = 200;

const inPlace = z.object({ id: z.string(), folder: z.string().optional() });

// oxlint-disable-next-line typescript/explicit-function-return-type -- both ends take their types from this table
export function replySurface(services: Services) {
  const { sessions } = services;

  return {
    views: {},
    commands: {
      /** For each name, the file of the session's folder that it means, or `null`. */
      'reply.files': command(
        inPlace.extend({ names: z.array(z.string()).max(MAX_NAMES) }),
        async ({ id, folder, names }) => {
          const session = await sessions.get(id);
          return Promise.all(names.map(async (name) => (await findFile(session, name, folder)) ?? null));
        },
      ),

      'reply.image': command(
        z.object({ id: z.string(), path: z.string(), isDark: z.boolean() }),
        async ({ id, path, isDark }) =>
          (await imageOf(services, await sessions.get(id), path, isDark)) ?? null,
      ),

      'reply.diagram': command(
        z.object({ kind: z.enum(['mermaid', 'svg']), source: z.string(), isDark: z.boolean() }),
        async ({ kind, source, isDark }) => (await drawDiagram(kind, source, isDark)) ?? null,
      ),
    },
  };
}
