import { z } from 'zod';
import type { Phrase } from '../../../resources/translations';
import { phraseSchema } from '../../errors/user-error';
import { JsonStore } from '../../files/json-store';

/** A program that is edited gets a new name, and its old failure is then only dropped by age. */
const MAX_KEPT = 100;

const storedSchema = z.object({ failures: z.record(z.string(), phraseSchema).default({}) });

/**
 * Why each hook or server failed, if its latest run did. It is a file so that other processes know too. Each
 * failure is also reported when it happens, so trouble with this file is no reason to disturb a turn.
 */
export class LastFailures {
  private readonly store: JsonStore<z.infer<typeof storedSchema>>;

  constructor(path: string) {
    this.store = new JsonStore(path, storedSchema);
  }

  async all(): Promise<Record<string, Phrase | undefined>> {
    return (await this.store.read().catch(() => undefined))?.failures ?? {};
  }

  async record(name: string, failure: Phrase | undefined): Promise<void> {
    if (JSON.stringify((await this.all())[name]) === JSON.stringify(failure)) return;

    await this.store
      .update((data) => {
        const others = Object.entries(data.failures).filter(([other]) => other !== name);
        data.failures = {
          ...Object.fromEntries(others.slice(1 - MAX_KEPT)),
          ...(failure && { [name]: failure }),
        };
      })
      .catch(() => {});
  }
}
