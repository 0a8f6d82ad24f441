import { settingsAt } from '../../core/agent/workspace-settings';
import type { Engine } from '../../core/engine';

/** What the settings would show of one kind of extension, by name. */
export async function statesOf(engine: Engine, folder: string, kind: string, probes = false) {
  const place = await settingsAt(engine, folder);
  const lists = await Promise.all(engine.features.map(async (each) => each.inspect?.(place, probes) ?? []));
  const states = lists.flat().filter((state) => state.kind === kind);
  return Object.fromEntries(states.map((state) => [state.name, state]));
}

export async function actOn(engine: Engine, folder: string, kind: string, name: string, action: any) {
  const state = (await statesOf(engine, folder, kind))[name];
  const place = await settingsAt(engine, folder);
  for (const feature of engine.features) if (await feature.act?.(place, state, action)) return;
  throw new Error(`No feature carried out ${action}`);
}

export async function trustFolder(engine: Engine, folder: string) {
  const { untrusted } = await engine.loadConfig(folder);
  await engine.projects.update(folder, (project) => (project.trusted = untrusted.fingerprint));
}
