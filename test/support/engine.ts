import { readFileSync } from 'node:fs';
import { expect, onTestFinished } from 'vitest';
import { createEngine, type Host } from '../../core/engine';
import { startModelServer, type ModelServerOptions } from './model-server';
import { makeScratch, writeFiles } from './scratch';

interface Options extends ModelServerOptions {
  files?: Record<string, string | Uint8Array>;
  /** The text of the user's config file. */
  config?: string;
  protocol?: string;
  mode?: 'plan' | 'normal' | 'edits' | 'auto' | 'bypass';
  host?: Partial<Host>;
}

/** A real engine on a scratch home, with one session in a scratch project, talking to the scripted server. */
export async function startEngine({
  files,
  config,
  protocol,
  mode = 'normal',
  host,
  ...script
}: Options = {}) {
  const scratch = makeScratch(files);
  if (config) writeFiles(scratch.home, { 'config.yaml': config });

  const server = await startModelServer(script);
  const env = { ...scratch.env, ...server.env(protocol), ...host?.env };
  const engine = await createEngine({ fetch: loopbackOnly(server.origin), ...host, env });
  const session = await engine.sessions.create({ workspace: scratch.project, mode });

  onTestFinished(async () => {
    await engine.close();
    await server.close();
    scratch.remove();
    expect(server.refusals).toEqual([]);
  });

  return {
    ...scratch,
    env,
    server,
    engine,
    session,
    /** Runs one turn to its end. With no text, it continues. */
    ask: async (text?: string) => (await engine.turns.start(session, text)).ended,
    /** The session's events as they are on disk, or those of one type. */
    events: (type?: string) => readEvents(session.log.path).filter((event) => !type || event.type === type),
  };
}

export function readEvents(logPath: string) {
  return readFileSync(logPath, 'utf8')
    .trimEnd()
    .split('\n')
    .slice(1)
    .map((line) => JSON.parse(line));
}

/** A fetch that reaches only the servers that a test has started. */
export function loopbackOnly(...origins: string[]): typeof fetch {
  return (input, init) => {
    const { origin } = new URL(input instanceof Request ? input.url : input);
    return origins.includes(origin)
      ? fetch(input, init)
      : Promise.reject(new Error(`A test tried to reach ${origin}`));
  };
}
