const DATABASE = 'cairn';
const TABLE = 'drafts';

const database = new Promise<IDBDatabase>((resolve, reject) => {
  const opening = indexedDB.open(DATABASE, 1);
  opening.addEventListener('upgradeneeded', () => opening.result.createObjectStore(TABLE));
  opening.addEventListener('success', () => resolve(opening.result));
  opening.addEventListener('error', () => reject(opening.error));
});

/** Unlike local storage, the database tells no other tab of a change. */
const tabs = new BroadcastChannel(`${DATABASE}.${TABLE}`);

/** By name, the latest write. An earlier one that fails must not remove what that has stored. */
const latest = new Map<string, IDBTransaction>();

export function followLargeDrafts(take: (name: string, record: unknown) => void): void {
  tabs.addEventListener('message', ({ data }: MessageEvent<[string, unknown]>) => take(...data));
}

export function loadLargeDrafts(take: (name: string, record: unknown) => void): void {
  inTable('readonly', (table) => {
    const reading = table.openCursor();
    reading.addEventListener('success', () => {
      const cursor = reading.result;
      if (typeof cursor?.key === 'string') take(cursor.key, cursor.value);
      cursor?.continue();
    });
  });
}

/**
 * One write replaces the record, so a page that closes meanwhile leaves the old draft or the new. If the write fails, the
 * old record goes, so that a full disk cannot bring back a file that was removed.
 */
export function storeLargeDraft(name: string, record: object | undefined): void {
  inTable('readwrite', (table) => {
    const { transaction } = table;
    latest.set(name, transaction);
    transaction.addEventListener('abort', () => {
      if (record && latest.get(name) === transaction) inTable('readwrite', (again) => again.delete(name));
    });

    if (record) table.put(record, name);
    else table.delete(name);
    transaction.commit();
  });
  // oxlint-disable-next-line unicorn/require-post-message-target-origin -- a channel has no target
  tabs.postMessage([name, record]);
}

function inTable(mode: IDBTransactionMode, work: (table: IDBObjectStore) => void): void {
  database
    .then((opened) => work(opened.transaction(TABLE, mode).objectStore(TABLE)))
    .catch(() => {
      // Without the database a draft stays in the window, and is only not kept over a reload.
    });
}
