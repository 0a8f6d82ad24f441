import { dirname } from 'node:path';
import { type Detail, detailed, phrase } from '../../../resources/translations';
import { faultOf } from '../../errors/input-faults';
import type { DataFile, Keys } from '../../files/data-file';
import { isLayer } from '../config-file';
import { folderSchema, MAX_FOLDERS, MODES, RULE_SYNTAX, ruleSchema, type Mode } from '../schema';
import { unhonouredKeys } from '../unhonoured';
import { addRules, MAX_RULES, patternOfFolder, tableIn, textsIn, type AgentFile } from './agent-file';

/** Our modes by our names and by Claude Code's, in lower case. */
export const MODE_NAMES = new Map<string, Mode>([
  ...MODES.map((mode) => [mode, mode] as const),
  ['default', 'normal'],
  ['dontask', 'normal'],
  ['acceptedits', 'edits'],
  ['bypasspermissions', 'bypass'],
]);

const MAX_WARNINGS = 10;

/** The start of a rule whose path begins at the source of the settings. */
const FROM_SOURCE = /^(read|edit|write|multiedit|notebookedit|glob|grep|ls)\(\/(?!\/)/i;

/** A rule about one of a call's arguments, which our rules cannot see. */
const ABOUT_ARGUMENT =
  /^(mcp__[^(]+\((?!\*\)$)|\w+\(\s*(model|isolation|subagent_type|run_in_background|timeout|description)\s*:(?!\*\)$))|^(agent|task)\((model|isolation):/i;

/** With `hasOwnMode`, the user has chosen a mode for Cairn, and need not hear that another was passed over. */
export function readClaudePermissions(found: AgentFile, file: DataFile, hasOwnMode: boolean): void {
  const { owner, path, permissions, warnings, unhonoured } = found;
  if (!file.data.permissions) return;

  const passOver = (keys: Keys, fault: Detail): never[] => {
    if (warnings.length >= MAX_WARNINGS) return [];
    const line = file.lineOf(['permissions', ...keys]);
    warnings.push(detailed('claude.passedOver', [fault], { path, line }));
    unhonoured.push({
      name: ['permissions', ...keys].join('.'),
      path,
      reason: detailed('lost.atLine', [fault], { line }),
    });
    return [];
  };

  const given = tableIn(file.data.permissions);
  if (!isLayer(file.data.permissions)) passOver([], phrase('hint.object'));

  const listAt = (key: string, schema: typeof ruleSchema, limit: number): string[] => {
    const items = [given[key] ?? []].flat();
    if (items.length > limit) passOver([key, limit], phrase('input.tooMany', { limit }));

    return items.slice(0, limit).flatMap((item, index) => {
      const { data, error } = schema.safeParse(item);
      return data ?? passOver([key, index], faultOf(error?.issues[0]));
    });
  };

  for (const key of ['allow', 'ask', 'deny'] as const) {
    // A project's source is its folder, as in our own rules.
    const rules = listAt(key, ruleSchema, MAX_RULES).map((rule) =>
      owner === 'user'
        ? rule.replace(FROM_SOURCE, (_, tool: string) => `${tool}(${patternOfFolder(dirname(path))}/`)
        : rule,
    );
    // Where PowerShell is the shell, it is behind our one tool for commands.
    addRules(
      found,
      key,
      key === 'allow' ? rules : rules.map((rule) => rule.replace(/^powershell(?=\()/i, 'Bash')),
    );
  }
  for (const key of ['ask', 'deny']) askInDoubt(found, textsIn(given[key]));

  const folders = listAt('additionalDirectories', folderSchema, MAX_FOLDERS);
  if (folders.length > 0) permissions.additionalDirectories = folders;

  const { defaultMode } = given;
  const mode = typeof defaultMode === 'string' ? MODE_NAMES.get(defaultMode.toLowerCase()) : undefined;
  if (mode === 'auto' || mode === 'bypass') {
    if (!hasOwnMode) warnings.push(phrase('claude.modeIgnored', { path, mode }));
    unhonoured.push({ name: 'permissions.defaultMode', path, reason: phrase('lost.mode') });
  } else if (mode) permissions.mode = mode;
  else if (defaultMode) passOver(['defaultMode'], phrase('hint.claudeMode'));

  const others = unhonouredKeys(
    Object.keys(given),
    path,
    'allow ask deny additionalDirectories defaultMode disableBypassPermissionsMode',
    [['disableAutoMode', 'lost.mode', 'guard']],
  );
  unhonoured.push(...others.map((each) => ({ ...each, name: `permissions.${each.name}` })));
}

/** A restriction that cannot be read exactly makes every use of its tool ask. */
function askInDoubt(found: AgentFile, rules: string[]): void {
  const ask = (name: string, tool: string | undefined): void => {
    if (tool === undefined) return;
    addRules(found, 'ask', [tool]);
    found.unhonoured.push({
      name,
      path: found.path,
      reason: phrase('lost.asksInstead', { tool }),
      isGuard: true,
    });
  };

  if (rules.length > MAX_RULES) ask('permissions', '*');
  for (const rule of rules.slice(0, MAX_RULES).map((each) => each.trim())) {
    if (RULE_SYNTAX.test(rule) && !ABOUT_ARGUMENT.test(rule)) continue;
    ask(rule, /^[\w*-]+(?=\s*\()/.exec(rule)?.[0] ?? /^mcp__[\w-]*/.exec(rule)?.[0].concat('*'));
  }
}
