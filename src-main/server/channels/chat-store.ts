import { join } from 'node:path';
import pLimit from 'p-limit';
import { z } from 'zod';
import { JsonStore } from '../../../core/files/json-store';

/** A service repeats a message within hours, and people do not write this many in that time. */
const MAX_SEEN = 2000;

const storedSchema = z.object({
  /** By chat, the id of its session. */
  sessions: z.record(z.string(), z.string()).default({}),
  /** The ids of the latest messages that were taken, oldest first. */
  seen: z.array(z.string()).default([]),
});

/** What one channel must remember over a restart. */
export class ChatStore {
  private readonly store: JsonStore<z.infer<typeof storedSchema>>;
  /** Chats take turns here, which is quicker than at the file's lock. */
  private readonly inTurn = pLimit(1);

  constructor(home: string, channel: string) {
    this.store = new JsonStore(join(home, 'channels', `${channel}.json`), storedSchema);
  }

  /** Notes a message, and says whether it is new. */
  async take(message: string): Promise<boolean> {
    let isNew = false;

    await this.inTurn(() =>
      this.store.update((stored) => {
        isNew = !stored.seen.includes(message);
        if (isNew) stored.seen = [...stored.seen, message].slice(-MAX_SEEN);
      }),
    );
    return isNew;
  }

  async sessionOf(chat: string): Promise<string | undefined> {
    return (await this.store.read()).sessions[chat];
  }

  setSession(chat: string, session: string | undefined): Promise<void> {
    return this.inTurn(() =>
      this.store.update(({ sessions }) => {
        if (session === undefined) delete sessions[chat];
        else sessions[chat] = session;
      }),
    );
  }
}
