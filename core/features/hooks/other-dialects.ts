import { basename } from 'node:path';
import { MANAGED_SETTINGS, type Declaration, type Extensions } from '../../config/declarations';
import { agentOf, deciding } from '../../config/other-agents/choices';
import { unfilledPlaceholders, unhonouredKeys, type Unhonoured } from '../../config/unhonoured';
import type { Keys } from '../../files/data-file';

type Fields = Record<string, unknown>;

/** Read elsewhere, or only for show. In a file of settings, Claude Code too ignores `once`. */
const PASSED = `type matcher timeoutSec commandWindows command_windows statusMessage rewakeSummary additionalContextLimit once
  name description $* _*`;

/** Takes Codex's names for a hook's fields. */
export function inOurNames(fields: Fields): Fields {
  const onWindows =
    process.platform === 'win32' ? (fields.commandWindows ?? fields.command_windows) : undefined;
  return { ...fields, command: onWindows ?? fields.command, timeout: fields.timeout ?? fields.timeoutSec };
}

export function unhonouredFields(fields: Fields, known: string[], path: string): Unhonoured[] | undefined {
  const keys = Object.keys(fields).filter((key) => key !== 'shell' || fields.shell !== 'bash');
  const lost = [
    ...unhonouredKeys(keys, path, `${known.join(' ')} ${PASSED}`, [['shell', 'lost.ownSetting']]),
    ...unfilledPlaceholders(JSON.stringify([fields.command, fields.args]), path),
  ];
  return lost.length > 0 ? lost : undefined;
}

/** The file in which a hook's own agent turns it off, if it does. `keys` lead to the hook. */
export function turnedOffIn(
  declaration: Declaration,
  keys: Keys,
  extensions: Extensions,
): string | undefined {
  const agent = agentOf(declaration, extensions);
  const all = agent && deciding(extensions, agent, ({ powers }) => powers.disableAllHooks);

  // Only an organisation can turn off the hooks that it has set.
  const isSpared = basename(declaration.path) === MANAGED_SETTINGS && all?.path !== declaration.path;
  if (all?.powers.disableAllHooks && !isSpared) return all.path;

  const [event, group, , index] = keys;
  const name = String(event)
    .replace(/\B[A-Z]/g, '_$&')
    .toLowerCase();
  const key = `${declaration.path}:${name}:${group}:${index}`;
  return extensions.agentFiles.find(({ choices }) => agent === 'codex' && choices.hooksOff?.includes(key))
    ?.path;
}
