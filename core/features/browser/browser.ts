import { phrase } from '../../../resources/translations';
import { perTurn } from '../../agent/turn';
import type { Feature } from '../../agent/feature';
import type { Services } from '../../agent/services';
import type { WorkspaceSettings } from '../../agent/workspace-settings';
import type { Environment } from '../../config/home';
import { problemOf } from '../../errors/user-error';
import { browserTool } from './browser-tool';
import { findBrowser } from './find-browser';
import { launchBrowser, type BrowserProgram, type RunningBrowser } from './launch';
import { Tabs } from './tabs';
import { childEnvironment } from '../../workspace/child-environment';
import { isToolOff, toolState, type Readiness } from '../../agent/tool-state';

/** The `browser` tool, where there is a browser. */
export function browser(
  { env, programs }: Pick<Services, 'env' | 'programs'>,
  own?: BrowserProgram,
): Feature {
  const tabs = new Tabs(programs, own);
  const tool = browserTool(tabs);
  const isUsable = perTurn(
    ({ config }) => !isToolOff(config, tool.name) && findBrowser(config.browser.path, env, own) !== undefined,
  );

  return {
    tools: [tool],
    offers: (turn, each) => each !== tool || isUsable(turn),
    inspect: async (settings, probes) => [
      await toolState(settings.config, tool.name, async () =>
        readiness(settings, await programs.withoutChanged(env), probes, own),
      ),
    ],
    // A subagent has only the one turn.
    afterTurn: ({ session }) => (session.state.parent ? tabs.release(session.id) : undefined),
    close: () => tabs.close(),
  };
}

async function readiness(
  { config, keys }: WorkspaceSettings,
  env: Environment,
  probes: boolean,
  own: BrowserProgram | undefined,
): Promise<Readiness> {
  const chosen = config.browser.path;
  const program = findBrowser(chosen, env, own);
  if (!program && chosen) return { status: 'failed', detail: phrase('browser.badPath', { path: chosen }) };
  if (!program) return { status: 'unset', detail: phrase('browser.missing') };

  const { path } = program;
  if (!probes) return { status: 'ready', runs: path };

  try {
    const running = await launchBrowser(program, childEnvironment(env, keys));
    const version = await versionOf(running).finally(() => running.close());
    return { status: 'ready', runs: path, detail: phrase('browser.version', { version }) };
  } catch (error) {
    return { status: 'failed', runs: path, detail: problemOf(error).message };
  }
}

async function versionOf(running: RunningBrowser): Promise<string> {
  const profile = await running.openProfile({ username: '', password: '' });
  const version = profile.browser()?.version() ?? '';
  await profile.close();
  return version;
}
