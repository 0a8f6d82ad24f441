import type { ExtensionState } from '../../core/agent/extension-state';
import { firstAnswer } from '../../core/agent/feature';
import { settingsAt, type WorkspaceSettings } from '../../core/agent/workspace-settings';
import { userConfigPath } from '../../core/config/layers';
import { createEngine, type Engine } from '../../core/engine';
import { EXIT, usageError, type ExitCode } from './exit-code';
import { interruptSignal } from './interrupt';
import { proxiedFetch } from './network';
import { inWords, print, say, tell } from './terminal';

export interface McpLoginOptions {
  trust?: boolean;
}

/** `cairn mcp login`: prints the address of a server's sign-in, and waits for the browser to come back. */
export async function mcpLogin(name: string, { trust }: McpLoginOptions): Promise<ExitCode> {
  interruptSignal().addEventListener('abort', () => process.exit(EXIT.interrupted));

  const openUrl = async (url: string): Promise<void> => {
    tell(say('cli.mcp.open'));
    print(url);
  };
  const engine = await createEngine({ env: process.env, fetch: proxiedFetch(process.env), trust, openUrl });

  try {
    const settings = await settingsAt(engine, process.cwd());
    const before = await stateOf(engine, settings, name);
    if (before.status === 'waiting') throw usageError('cli.mcp.waiting', { name });
    if (before.status === 'off') throw usageError('cli.mcp.off', { name });
    if (before.status !== 'failed')
      await firstAnswer(engine.features, (feature) => feature.act?.(settings, before, 'signIn'));

    const { detail } = await stateOf(engine, settings, name);
    if (detail) tell(inWords(detail), 'red');
    else tell(say('cli.mcp.signedIn', { name }), 'green');
    return detail ? EXIT.failed : EXIT.ok;
  } finally {
    await engine.close();
  }
}

async function stateOf(
  { features, home }: Engine,
  settings: WorkspaceSettings,
  name: string,
): Promise<ExtensionState> {
  const states = await Promise.all(features.map(async (feature) => feature.inspect?.(settings, false) ?? []));
  const servers = states.flat().filter(({ kind }) => kind === 'mcp');
  const named = servers.find((server) => server.name === name);
  if (named) return named;

  if (servers.length === 0) throw usageError('cli.mcp.none', { path: userConfigPath(home) });
  throw usageError('cli.mcp.unknown', { name, names: servers.map((server) => server.name).join(', ') });
}
