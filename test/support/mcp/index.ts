import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { settingsAt } from '../../../core/agent/workspace-settings';
import type { Engine } from '../../../core/engine';
import { Mcp } from '../../../core/features/mcp/mcp';
import { translate } from '../../../resources/translations';
import { startEngine, type Options } from '../engine';
import { writeFiles } from '../scratch';
import * as http from './http-servers';

/** The servers know no test runner, so that the window's tests can start them too. */
function forOneTest<Args extends unknown[], Server extends { close(): void }>(
  start: (...args: Args) => Promise<Server>,
) {
  return async (...args: Args) => {
    const server = await start(...args);
    onTestFinished(() => server.close());
    return server;
  };
}

export const listen = forOneTest(http.listen);
export const startRemote = forOneTest(http.startRemote);
export const startProtected = forOneTest(http.startProtected);

const PROGRAM = join(import.meta.dirname, 'stdio-server.mjs');

export function referenceServer(name: string, ...args: string[]) {
  const program = join(
    import.meta.dirname,
    `../../../node_modules/@modelcontextprotocol/server-${name}/dist/index.js`,
  );
  return { command: process.execPath, args: [program, ...args] };
}

/** The definition of the scripted server as a program, and what each of its processes has heard. */
export function scriptedProgram(script: object = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'cairn-mcp-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));

  const log = join(folder, 'heard.jsonl');
  const heard = (method: string) =>
    (existsSync(log) ? readFileSync(log, 'utf8').split('\n').slice(0, -1) : [])
      .map((line) => JSON.parse(line))
      .filter((message) => message.method === method);

  return {
    entry: { command: process.execPath, args: [PROGRAM, JSON.stringify({ ...script, log })] },
    heard,
    pids: (): number[] => heard('initialize').map(({ pid }) => pid),
  };
}

const thisMachineOnly: typeof fetch = (input, init) => {
  const { hostname } = new URL(input instanceof Request ? input.url : input);
  return ['127.0.0.1', 'localhost'].includes(hostname)
    ? fetch(input, init)
    : Promise.reject(new Error(`A test tried to reach ${hostname}`));
};

/** An engine whose user has these servers. Unless told otherwise, nothing asks. */
export async function startWithServers(
  mcpServers: object,
  { settings, ...options }: Options & { settings?: object } = {},
) {
  const config = JSON.stringify({ mcpServers, ...settings }, null, 1);
  const started = await startEngine({
    mode: 'bypass',
    config,
    ...options,
    host: { fetch: thisMachineOnly, ...options.host },
  });
  const { engine, project, home } = started;

  return {
    ...started,
    ...controlsOf(engine, project),
    configure: (changed: object) => writeFiles(home, { 'config.yaml': JSON.stringify(changed) }),
  };
}

/** What the settings page does. A state's `detail` is in English. */
export function controlsOf(engine: Engine, folder: string | null) {
  const mcp = engine.features.find((feature) => feature instanceof Mcp);
  const place = () => settingsAt(engine, folder);
  const states = async (probes = false) =>
    (await mcp.inspect(await place(), probes)).map((state) => ({
      ...state,
      detail: state.detail && translate('en', state.detail),
    }));

  return {
    mcp,
    place,
    states,
    act: async (name: string, action) =>
      mcp.act(await place(), { kind: 'mcp', name, status: 'idle' }, action),
  };
}
