import { dirname, sep } from 'node:path';
import { faultOf } from '../errors/input-faults';
import { type Detail, detailed, phrase, type Phrase } from '../../resources/translations';
import { readDataFile, type DataFile, type Keys } from '../files/data-file';
import { isLayer, type Layer } from './config-file';
import type { ForeignFile, Owner } from './declarations';
import { folderSchema, MAX_FOLDERS, MODES, ruleSchema, type Mode } from './schema';

/** Our modes by our names and by Claude Code's, in lower case. */
export const MODE_NAMES = new Map<string, Mode>([
  ...MODES.map((mode) => [mode, mode] as const),
  ['default', 'normal'],
  ['dontask', 'normal'],
  ['acceptedits', 'edits'],
  ['bypasspermissions', 'bypass'],
]);

/** Every call is matched against every rule. Years of "don't ask again" come to some hundreds. */
const MAX_RULES = 5000;
const MAX_WARNINGS = 10;

/** The start of a rule whose path begins at the source of the settings. */
const FROM_SOURCE = /^(read|edit|write|multiedit|notebookedit|glob|grep|ls)\(\/(?!\/)/i;

export interface ClaudePermissions {
  owner: Owner;
  /** In the shape of our own `permissions`, with nothing that is empty. */
  permissions: Layer;
  warnings: Phrase[];
}

/**
 * What Claude Code's settings among these files permit, in their order. With `hasOwnMode`, the user has
 * chosen a mode for Cairn, and need not hear that another was passed over.
 */
export async function readClaudePermissions(
  files: ForeignFile[],
  hasOwnMode: boolean,
): Promise<ClaudePermissions[]> {
  const read = async (origin: ForeignFile): Promise<ClaudePermissions[]> => {
    // A file that cannot be read is reported with its declarations.
    const file = await readDataFile(origin.path).catch(() => undefined);
    return file?.data.permissions ? [permissionsIn(file, origin, hasOwnMode)] : [];
  };
  const settings = files.filter(
    ({ dialect, sections, plugin }) => dialect === 'claude' && sections.hooks && !plugin,
  );
  return (await Promise.all(settings.map(read))).flat();
}

function permissionsIn(file: DataFile, { owner, path }: ForeignFile, hasOwnMode: boolean): ClaudePermissions {
  const warnings: Phrase[] = [];
  const passOver = (keys: Keys, fault: Detail): never[] => {
    if (warnings.length >= MAX_WARNINGS) return [];
    const line = file.lineOf(['permissions', ...keys]);
    warnings.push(detailed('claude.passedOver', [fault], { path, line }));
    return [];
  };

  const given = isLayer(file.data.permissions) ? file.data.permissions : {};
  if (given !== file.data.permissions) passOver([], phrase('hint.object'));

  const listAt = (key: string, schema: typeof ruleSchema, limit: number): string[] => {
    const items = [given[key] ?? []].flat();
    if (items.length > limit) passOver([key, limit], phrase('input.tooMany', { limit }));

    return items.slice(0, limit).flatMap((item, index) => {
      const { data, error } = schema.safeParse(item);
      return data ?? passOver([key, index], faultOf(error?.issues[0]));
    });
  };
  // A project's source is its folder, as in our own rules.
  const rulesAt = (key: string): string[] =>
    listAt(key, ruleSchema, MAX_RULES).map((rule) =>
      owner === 'user' ? startingAt(dirname(path), rule) : rule,
    );

  const lists = {
    allow: rulesAt('allow'),
    ask: rulesAt('ask'),
    deny: rulesAt('deny'),
    additionalDirectories: listAt('additionalDirectories', folderSchema, MAX_FOLDERS),
  };
  const permissions: Layer = Object.fromEntries(Object.entries(lists).filter(([, list]) => list.length > 0));

  const { defaultMode } = given;
  const mode = typeof defaultMode === 'string' ? MODE_NAMES.get(defaultMode.toLowerCase()) : undefined;
  if (mode === 'auto' || mode === 'bypass') {
    if (!hasOwnMode) warnings.push(phrase('claude.modeIgnored', { path, mode }));
  } else if (mode) permissions.mode = mode;
  else if (defaultMode) passOver(['defaultMode'], phrase('hint.claudeMode'));

  return { owner, permissions, warnings };
}

function startingAt(folder: string, rule: string): string {
  const route = folder
    .replaceAll(sep, '/')
    .replace(/^\//, '')
    .replace(/[\\*?[{]/g, '\\$&');
  return rule.replace(FROM_SOURCE, (start) => `${start}/${route}/`);
}
