import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { variable } from '../../core/config/home';
import { hostPatternSchema } from '../../core/config/schema';
import { createEngine } from '../../core/engine';
import { ABSENT_TIMEOUT_MS } from '../../core/permissions/broker';
import { isLoopback } from '../../core/permissions/network';
import { startChannels } from '../server/channels/channels';
import { startServer } from '../server/server';
import { usageError } from './exit-code';
import { interruptSignal } from './interrupt';
import { proxiedFetch } from './network';
import { language, print, say, tell } from './terminal';

/** Too long to guess, and with nothing in it that a header cannot carry. */
const TOKEN = /^[!-~]{24,512}$/;

export interface ServeOptions {
  port?: number;
  host?: string;
  allowHost?: string[];
}

/** `cairn serve`: hosts the engine for browsers and programs until it is told to end. */
export async function serve({ port, host, allowHost }: ServeOptions): Promise<void> {
  const token = variable(process.env, 'CAIRN_SERVE_TOKEN');
  if (token && !TOKEN.test(token)) throw usageError('api.badToken');
  const allowedHosts = allowHost?.map(hostNameOf);

  const interrupted = once(interruptSignal(), 'abort');
  const uiFolder = join(import.meta.dirname, '..', 'renderer');
  const engine = await createEngine({
    env: process.env,
    fetch: proxiedFetch(process.env),
    approve: async () => ({ decision: 'defer' }),
    ask: async () => 'defer',
    approvalTimeoutMs: ABSENT_TIMEOUT_MS,
    waitsForNetwork: true,
    outlivesTurns: true,
    runsAutomations: true,
  });

  try {
    const server = await startServer(engine, { port, host, allowedHosts, token, uiFolder });
    if (host && !isLoopback(host)) tell(say('api.exposed', { host }), 'yellow');
    if (!existsSync(join(uiFolder, 'index.html')))
      tell(say('cli.serve.noPage', { path: uiFolder }), 'yellow');
    tell(say('cli.serve.open'));
    print(server.url);
    const channels = startChannels(engine, { language, tell });

    await interrupted;
    await channels.close();

    // In this order, so that clients see their turns end.
    await engine.close().finally(() => server.close());
  } catch (error) {
    await engine.close();
    throw error;
  }
}

function hostNameOf(given: string): string {
  const name = hostPatternSchema.safeParse(given).data;
  if (!name || name.includes('*')) throw usageError('api.badHostName', { name: given });
  return name;
}
