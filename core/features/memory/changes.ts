import { UserError } from '../../errors/user-error';
import { readText } from '../../files/text-file';
import { recordLate } from '../../session/late-events';
import type { Session } from '../../session/session';
import { parseMemory, versionOf, type Fact } from './memory-file';
import type { Memory, MemoryChange, MemoryStore } from './memory-store';
import { readersOf } from './places';

const MAX_MEGABYTES = 2;

/** Shows a change in the chat that the user sees, which for a subagent is its parent's. */
export async function logChange({ root }: Session, change: MemoryChange, saved?: Fact): Promise<void> {
  if (change.before === change.after) return;

  await recordLate(root, {
    type: 'memory.changed',
    ...change,
    readers: readersOf(change.place),
    saved: saved && { description: saved.description, body: saved.body },
    ignorable: true,
  });
}

/** Puts a memory back as it was before a change, unless it has changed again. What that removes goes to the trash. */
export async function undoChange(store: MemoryStore, change: MemoryChange): Promise<void> {
  const { place, name, before, after } = change;
  const check = (present: Memory | undefined): void => {
    if (versionOf(present) !== after) throw new UserError('memory.changedSince', { name });
  };
  if (before === null) {
    await store.forget(place, name, check);
    return;
  }

  for (const { id } of (await store.trash.list(place)).filter((each) => each.name === name)) {
    const text = await readText(store.trash.pathOf(place, id), MAX_MEGABYTES);
    if (text && versionOf(parseMemory(text)) === before) return store.restore(place, id, check);
  }
  throw new UserError('memory.notInTrash', { name });
}
