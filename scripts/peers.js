import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The agents that the benchmark runs beside Cairn, at the versions that its figures are for. */
export const PEERS = [
  { command: 'pi', name: '@mariozechner/pi-coding-agent', version: '0.73.1' },
  { command: 'codex', name: '@openai/codex', version: '0.177.3' },
];

/** Whether `folder` has each of them at that very version. A cache can outlive a change of the pins. */
export function hasPeers(folder) {
  const modules = join(folder, 'node_modules');
  return PEERS.every(
    ({ command, name, version }) =>
      existsSync(join(modules, '.bin', command)) && versionIn(join(modules, name)) === version,
  );
}

/** An install that was cut short has none. */
function versionIn(folder) {
  try {
    return JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')).version;
  } catch {
    return undefined;
  }
}
