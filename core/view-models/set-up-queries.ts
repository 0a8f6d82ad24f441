import { z } from 'zod';
import { version } from '../../resources/version';
import type { ExtensionKind, ExtensionState } from '../agent/extension-state';
import { settingsAt } from '../agent/workspace-settings';
import { problemOf, type Problem } from '../errors/user-error';
import { command, type View } from '../mirror/protocol';
import { snapshotOf } from '../mirror/snapshot';
import { specOf } from '../tools/registry';
import { inspectAll } from './extensions';
import { memoryView } from '../features/memory';
import type { ViewServices } from './view-services';
import { settingsView, type ProviderEntry } from './settings';

const nothing = z.object({});

const inFolder = z.object({ folder: z.string().optional().describe("With this project's own, too") });

/** What a client that subscribes to no view may ask about the set-up. None of it holds a key. */
// oxlint-disable-next-line typescript/explicit-function-return-type -- both ends take their types from this table
export function setUpQueries(services: ViewServices) {
  const { features, providers } = services;

  const statesOf = async (kind: ExtensionKind, folder?: string): Promise<ExtensionState[]> => {
    const { states } = await inspectAll(services, await settingsAt(services, folder ?? null));
    return states.filter((state) => state.kind === kind);
  };

  /** One provider that is down hides no other's models. */
  const modelsOf = async ({
    name,
    baseUrl,
    protocol,
  }: ProviderEntry): Promise<{ provider: string; models: string[]; problem: Problem | null }> => {
    try {
      return { provider: name, models: await providers.test({ name, baseUrl, protocol }), problem: null };
    } catch (error) {
      return { provider: name, models: [], problem: problemOf(error) };
    }
  };

  return {
    'health.get': command(nothing, () => ({
      status: 'ok' as const,
      version,
      running: services.turns.count,
    })),

    'config.get': command(nothing, async () => {
      const settings = await glance(settingsView(services, undefined));
      const { configPath: path, problem, model = null, mode, maxSteps, maxCost = null } = settings;
      const known = settings.providers.map(({ name, baseUrl, protocol, hasKey }) => ({
        name,
        baseUrl,
        protocol,
        hasKey,
      }));
      return { path, problem, model, mode, maxSteps, maxCost, providers: known };
    }),

    'model.list': command(nothing, async () =>
      Promise.all((await glance(settingsView(services, undefined))).providers.map(modelsOf)),
    ),

    /** A set's tools are known only once its server has started, so a set is listed by its prefix. */
    'tool.list': command(inFolder, async ({ folder }) => {
      const settings = await settingsAt(services, folder ?? null);
      const sets = await Promise.all(features.map(async (feature) => feature.toolSets?.(settings) ?? []));
      return {
        tools: features.flatMap((feature) => feature.tools ?? []).map(specOf),
        prefixes: sets.flat().map(({ prefix }) => prefix),
      };
    }),

    'skill.list': command(inFolder, ({ folder }) => statesOf('skill', folder)),

    'mcp.list': command(inFolder, ({ folder }) => statesOf('mcp', folder)),

    'memory.list': command(nothing, async () =>
      (await glance(memoryView(services))).groups.flatMap(({ folder, memories }) =>
        memories.map((memory) => ({ ...memory, folder })),
      ),
    ),
  };
}

/** A view as it is now, as plain data. */
async function glance<State extends object>(opening: Promise<View<State>>): Promise<State> {
  const view = await opening;
  try {
    return snapshotOf(view.state) as State;
  } finally {
    view.close();
  }
}
