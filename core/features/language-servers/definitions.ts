import { z } from 'zod';
import { hint } from '../../../resources/translations/hints';
import type { Detail, Phrase } from '../../../resources/translations';
import { isDisabled } from '../../agent/extension-state';
import type { WorkspaceSettings } from '../../agent/workspace-settings';
import { isLayer } from '../../config/config-file';
import type { Declaration, Origin } from '../../config/declarations';
import { settingFault } from '../../errors/input-faults';
import { brokenAt } from '../../files/data-file';

const text = z.union([z.string(), z.number(), z.boolean()]).transform(String);

const definitionSchema = z.object({
  command: z.string().trim().min(1),
  args: z.array(text).default([]),
  env: z.record(z.string(), text).default({}),
  extensionToLanguage: z
    .record(z.string(), z.string(), hint('languages'))
    .transform((map) => Object.entries(map).map(([ending, id]) => ({ ending: dotted(ending), id }))),
  transport: z.literal('stdio', 'only stdio is supported').optional(),
  initializationOptions: z.unknown().optional(),
  settings: z.unknown().optional(),
  startupTimeout: z.number().positive().max(600_000).default(30_000),
  /** The command counts only if it comes from this npm package, at this major version or a later one. */
  requires: z.object({ package: z.string(), major: z.number() }).optional(),
});
export type Definition = z.infer<typeof definitionSchema>;

/** One declared server. One with no `definition` has a `problem`. */
export interface ServerEntry {
  name: string;
  origin: Origin;
  isOff: boolean;
  definition?: Definition;
  problem?: Phrase;
}

/** In order of preference: the highest file first, and within a file as written. One that waits hides no other. */
export function serverEntries({
  extensions,
  config,
}: Pick<WorkspaceSettings, 'extensions' | 'config'>): ServerEntry[] {
  const byName = new Map<string, ServerEntry>();

  for (const entry of [...extensions.declarations].reverse().flatMap(entriesIn)) {
    const key = `${entry.origin.isWaiting === true} ${entry.name}`;
    const isOff = isDisabled(config, 'lsp', entry.name);
    if (!byName.has(key)) byName.set(key, { ...entry, isOff });
  }
  return [...byName.values()];
}

export function languageOf({ extensionToLanguage }: Definition, path: string): string | undefined {
  const lower = path.toLowerCase();
  return extensionToLanguage.find(({ ending }) => lower.endsWith(ending))?.id;
}

function entriesIn(declaration: Declaration): Omit<ServerEntry, 'isOff'>[] {
  const { lspServers, owner, path, plugin, isWaiting } = declaration;
  const origin = { owner, path, plugin, isWaiting };
  const fault = (keys: string[], detail: string | Detail): Phrase =>
    brokenAt(path, declaration.lineOf('lspServers', keys), detail).problem.message;

  if (lspServers === undefined) return [];
  if (!isLayer(lspServers))
    return [
      { name: 'lspServers', origin, problem: fault([], 'lspServers: expected a map of servers by name') },
    ];

  return Object.entries(lspServers).map(([name, value]) => {
    const { data: definition, error } = definitionSchema.safeParse(value);
    if (definition) return { name, origin, definition };

    const keys = [name, ...(error.issues[0]?.path.map(String) ?? [])];
    return { name, origin, problem: fault(keys, settingFault(error.issues[0], name)) };
  });
}

function dotted(ending: string): string {
  return `.${ending.replace(/^\*?\./, '')}`.toLowerCase();
}
