import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { unhonouredKeys, type Reasons, type Unhonoured } from '../unhonoured';
import type { Manifest } from './manifest';

/** What is read, and what only describes a plugin or colours another agent's window. */
const PASSED = `name version description main router strict skills commands agents hooks mcpServers lspServers
  $schema displayName author homepage repository license keywords category tags source policy relevance metadata interface icon themes`;

const REASONS: Reasons = [
  ['apps .app.json', 'lost.apps'],
  ['outputStyles output-styles', 'lost.style'],
  ['bin', 'lost.pluginBin'],
  ['dependencies', 'lost.dependencies'],
  ['workflows monitors experimental channels userConfig settings settings.json', 'lost.noSuchThing'],
];

/** What each agent finds without being told, by the folder of its manifest. */
const USUAL: Record<string, string[]> = {
  '.claude-plugin': ['bin', 'workflows', 'output-styles', 'monitors', 'settings.json'],
  '.codex-plugin': ['.app.json'],
};

/** The parts of a plugin that Cairn has no use for. */
export function unusedParts(
  root: string,
  manifests: (Manifest | undefined)[],
  format = '.claude-plugin',
): Unhonoured[] {
  const named = manifests.flatMap((each) =>
    each ? unhonouredKeys(Object.keys(each.file.data), each.path, PASSED, REASONS) : [],
  );
  const isNamed = (name: string): boolean =>
    named.some((each) => each.name === name.replace('.app.json', 'apps'));
  const found = USUAL[format]?.filter((name) => existsSync(join(root, name)) && !isNamed(name)) ?? [];
  return [...named, ...found.flatMap((name) => unhonouredKeys([name], join(root, name), PASSED, REASONS))];
}
