import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createEngine } from '../../core/engine';
import { startChannels } from '../server/channels/channels';
import { startServer } from '../server/server';
import { interruptSignal } from './interrupt';
import { proxiedFetch } from './network';
import { language, print, say, tell } from './terminal';

/** No browser may be open, and a turn must not wait for one for ever. */
const APPROVAL_TIMEOUT_MS = 5 * 60_000;

/** `cairn serve`: hosts the engine for browsers until it is told to end. */
export async function serve({ port }: { port?: number }): Promise<void> {
  const interrupted = once(interruptSignal(), 'abort');
  const uiFolder = join(dirname(fileURLToPath(import.meta.url)), '..', 'renderer');
  const engine = await createEngine({
    env: process.env,
    fetch: proxiedFetch(process.env),
    approve: async () => ({ decision: 'defer' }),
    ask: async () => 'defer',
    approvalTimeoutMs: APPROVAL_TIMEOUT_MS,
    waitsForNetwork: true,
    outlivesTurns: true,
  });

  try {
    const server = await startServer(engine, { port, uiFolder });
    if (!existsSync(join(uiFolder, 'index.html')))
      tell(say('cli.serve.noPage', { path: uiFolder }), 'yellow');
    tell(say('cli.serve.open'));
    print(server.url);
    const channels = startChannels(engine, { language, tell });

    await interrupted;
    await channels.close();
    await server.close();
  } finally {
    await engine.close();
  }
}
