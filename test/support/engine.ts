import { expect, onTestFinished, vi } from 'vitest';
import { z } from 'zod';
import { createEngine, type Engine, type Host } from '../../core/engine';
import { problemOf } from '../../core/errors/user-error';
import { MirrorClient } from '../../core/mirror/client';
import type { Session } from '../../core/session/session';
import type { Tool } from '../../core/tools/tool';
import { startModelServer, type ModelServerOptions, type Reply } from './model-server';
import { readEvents } from './read-events';
import { makeScratch, writeFiles } from './scratch';

export { latch } from './latch';

export { readEvents };

export interface Options extends ModelServerOptions {
  files?: Record<string, string | Uint8Array>;
  /** The text of the user's config file. */
  config?: string;
  protocol?: string;
  mode?: 'plan' | 'normal' | 'edits' | 'auto' | 'bypass';
  host?: Partial<Host>;
}

/** Waits that a test need not sit through. */
const QUICK_RETRIES = { retry: { firstDelaySeconds: 0.001 } };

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
  const engines: Engine[] = [];

  /** Another engine on the same home, as a second process or a restart would be. */
  const another = async (changes: Partial<Host> = {}) => {
    const engine = await createEngine({
      fetch: loopbackOnly(server.origin),
      flags: QUICK_RETRIES,
      ...host,
      env,
      ...changes,
    });
    engines.push(engine);
    return engine;
  };

  const engine = await another();
  const session = await engine.sessions.create({ workspace: scratch.project, mode });
  const ask = (text?: string) => runTurn(engine, session, text);
  const events = (type?: string) =>
    readEvents(session.log.path).filter((event) => !type || event.type === type);

  const calls = async (...wanted: Reply['calls']) => {
    server.play({ calls: wanted }, { text: 'Done.' });
    expect(await ask('Go')).toEqual({ outcome: 'answered' });
    return events('call.finished').slice(-wanted.length);
  };

  onTestFinished(async () => {
    await Promise.all(engines.map((each) => each.close()));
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
    another,
    /** Runs one turn to its end. With no text, it continues. */
    ask,
    /** The session's events as they are on disk, or those of one type. */
    events,
    /** Runs a turn in which the model makes these calls in one step, and gives their results as logged. */
    calls,
    call: async (name: string, args?: object | string) => (await calls({ name, args }))[0],
  };
}

export async function runTurn(engine: Engine, session: Session, text?: string) {
  return (await engine.turns.start(session, text)).ended;
}

/** A window's end of the mirror, joined to an engine. Messages go through JSON, as on a socket. */
export async function openWindow(engine: Engine) {
  const received = [];
  const carry = (message, deliver) => {
    const text = JSON.stringify(message);
    setImmediate(() => deliver(JSON.parse(text)));
  };

  const client = new MirrorClient<any, any, any>((message) => carry(message, (copy) => server.receive(copy)));
  const server = await engine.connect((message) => {
    received.push(message);
    carry(message, (copy) => client.receive(copy));
  });
  onTestFinished(() => server.close());

  client.opened();
  await until(() => client.connection === 'open');

  return {
    client,
    received,
    send: (name: string, args: object = {}): Promise<any> => client.call(name, args),
    /** Subscribes, and gives a function that reads the view as plain data. */
    view: async (kind: string, key = '') => {
      const { mirrored } = client.subscribe(kind, key);
      await until(() => mirrored.state ?? mirrored.failure);
      return (): any => JSON.parse(JSON.stringify(mirrored.state ?? { failure: mirrored.failure }));
    },
  };
}

const PATIENCE = { timeout: 15_000, interval: 5 };

/** Waits until the condition gives something truthy, and gives that. */
export function until<T>(condition: () => T) {
  return vi.waitUntil(condition, PATIENCE);
}

/** Waits until the assertions hold. */
export function eventually(assertions: () => unknown) {
  return vi.waitFor(assertions, PATIENCE);
}

/** The message that the user would be shown for work that is refused. */
export function refusalOf(work: Promise<unknown>) {
  return work.then(
    () => undefined,
    (error) => (error.failure ?? problemOf(error)).message,
  );
}

/** A tool that takes any arguments and touches nothing, unless told otherwise. */
export function testTool(name: string, parts: Partial<Tool<any>> = {}): Tool {
  return {
    name,
    description: `The ${name} tool.`,
    schema: z.looseObject({}),
    effects: () => ({}),
    run: () => ({ output: `${name} ran` }),
    ...parts,
  };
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
