import { existsSync } from 'node:fs';
import { readdir, readFile, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { unlessMissing } from '../../../errors/user-error';
import { holdsSecrets } from '../../../permissions/sensitive-paths';
import { notesOf } from '../session-notes';
import type { ContentStore } from './content-store';
import { holdsKey, MAX_KEY_FILE } from './content-writer';
import { fileEventsIn, sessionFolders } from './uses';

/** Version 0.1 kept a copy of each folder in `baselines/`, and each session's contents in its own `history/`. */

/** Removes the copies of folders, and every copy of a secret. Making the store marks the home as upgraded. */
export async function upgradeHome(home: string, store: ContentStore): Promise<void> {
  await rm(join(home, 'baselines'), { recursive: true, force: true });
  for (const folder of new Set((await sessionFolders(home)).flat())) await removeSecrets(folder);
  await store.write(async () => {});
}

/** Moves one session's contents into the store. Cut short, it starts again the next time. */
export async function upgradeSession(sessionFolder: string, store: ContentStore): Promise<void> {
  const folder = join(sessionFolder, 'history');
  if (!existsSync(folder)) return;

  await removeSecrets(sessionFolder);
  await notesOf(sessionFolder).update(() => {});
  await store.write(async (writer) => {
    for (const name of (await unlessMissing(readdir(folder))) ?? []) {
      const bytes = await unlessMissing(readFile(join(folder, name)));
      if (bytes) writer.addBytes(bytes);
    }
  });
  await rm(folder, { recursive: true, force: true });
}

async function removeSecrets(sessionFolder: string): Promise<void> {
  const [contents, replaced] = [join(sessionFolder, 'history'), join(sessionFolder, 'replaced')];

  // Such a copy's name is a time, an id and the name of the file.
  for (const name of (await unlessMissing(readdir(replaced))) ?? [])
    if (holdsSecrets(`/${name.replace(/^\d+-\w+-/, '')}`)) await rm(join(replaced, name), { force: true });

  if (existsSync(contents) && existsSync(join(sessionFolder, 'log.jsonl'))) {
    const [secret, plain] = [new Set<string>(), new Set<string>()];
    for await (const event of fileEventsIn(sessionFolder))
      for (const { path, before, after } of event.type === 'files.changed' ? event.changes : [])
        for (const hash of [before?.hash, after?.hash])
          if (hash) (holdsSecrets(path) ? secret : plain).add(hash);

    // A new `.env` is often a plain copy of `.env.example`, whose own history must stay whole.
    for (const hash of secret) if (!plain.has(hash)) await rm(join(contents, hash), { force: true });
  }

  for (const folder of [contents, replaced]) {
    for (const name of (await unlessMissing(readdir(folder))) ?? []) {
      const path = join(folder, name);
      const size = (await unlessMissing(stat(path)))?.size ?? Infinity;
      if (size <= MAX_KEY_FILE && holdsKey(await readFile(path))) await rm(path, { force: true });
    }
  }
}
