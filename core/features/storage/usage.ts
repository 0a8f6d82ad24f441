import { entriesOf, measure, type Entry, type TreeSize } from './tree';

export type UsageKind = 'history' | 'trash' | 'sessions' | 'worktrees' | 'copies' | 'caches' | 'other';

/** The folders at the top of the home. Whatever is not here is `other`. */
const KINDS = new Map<string, UsageKind>([
  ['history', 'history'],
  ['trash', 'trash'],
  ['sessions', 'sessions'],
  ['worktrees', 'worktrees'],
  ['document-text', 'caches'],
  ['made-documents', 'caches'],
  ['index', 'caches'],
  ['mcp', 'caches'],
  ['package-caches', 'caches'],
]);

/** What is in the home, by kind. A link counts as `other`, whatever its name. */
export async function sortHome(home: string): Promise<Record<UsageKind, Entry[]>> {
  const sorted: Record<UsageKind, Entry[]> = {
    history: [],
    trash: [],
    sessions: [],
    worktrees: [],
    copies: [],
    caches: [],
    other: [],
  };

  for (const entry of await entriesOf(Buffer.from(home))) {
    const kind = (entry.isFolder && KINDS.get(entry.name)) || 'other';
    if (kind !== 'sessions') sorted[kind].push(entry);
    // A session from before the store has a `history` of its own.
    else
      for (const part of await partsOfSessions(entry))
        sorted[part.name === 'history' || part.name === 'copies' ? part.name : 'sessions'].push(part);
  }
  return sorted;
}

export async function measureHistory(home: string): Promise<TreeSize> {
  return measure((await sortHome(home)).history);
}

/** A session that cannot be listed is given whole, and measuring it then says so. */
async function partsOfSessions(sessions: Entry): Promise<Entry[]> {
  const parts: Entry[] = [];
  for (const session of await entriesOf(sessions.path))
    parts.push(...(session.isFolder ? await entriesOf(session.path).catch(() => [session]) : [session]));
  return parts;
}
