import { join } from 'node:path';
import { z } from 'zod';
import { JsonStore } from '../files/json-store';
import { quirksSchema, type Quirks } from './quirks';

/** Servers get upgraded and restarted with other flags, so a lesson is tried afresh after a week. */
const LIFETIME_MS = 7 * 24 * 3_600_000;

/** The refusal may have been a passing fault, and a wrong guess costs reasoning or the cache, so it is soon tried afresh. */
const GUESS_LIFETIME_MS = 3_600_000;

const lessonSchema = z.object({ learntAt: z.number(), quirks: quirksSchema.partial() });
const memorySchema = z.object({ models: z.record(z.string(), lessonSchema).default({}) });

/**
 * What endpoints have taught us by refusing requests. It only saves a refusal, which would teach the
 * same again, so a file that cannot be read or written is no error.
 */
export class QuirkMemory {
  private readonly store: JsonStore<z.infer<typeof memorySchema>>;

  constructor(home: string) {
    this.store = new JsonStore(join(home, 'quirks.json'), memorySchema);
  }

  /** A key starts with its endpoint's base URL and a space. */
  async recall(key: string): Promise<{ learnt: Partial<Quirks>; guessed: string[] }> {
    const { models = {} } = (await this.store.read().catch(() => undefined)) ?? {};
    const fresh = (name: string, lifetimeMs: number): Partial<Quirks> => {
      const lesson = models[name];
      return lesson && Date.now() - lesson.learntAt < lifetimeMs ? lesson.quirks : {};
    };
    return {
      learnt: fresh(key, LIFETIME_MS),
      guessed: fresh(guessKey(key), GUESS_LIFETIME_MS).refusedParams ?? [],
    };
  }

  /** Keeps the parameters without which a request got through, after a refusal that named none. */
  rememberGuess(key: string, refusedParams: string[]): Promise<void> {
    return this.remember(guessKey(key), { refusedParams });
  }

  async remember(key: string, quirks: Partial<Quirks>): Promise<void> {
    await this.store.update(({ models }) => (models[key] = { learntAt: Date.now(), quirks })).catch(() => {});
  }

  async forget(baseUrl: string): Promise<void> {
    const { models = {} } = (await this.store.read().catch(() => undefined)) ?? {};
    const keys = Object.keys(models).filter((key) => key.startsWith(`${baseUrl} `));

    if (keys.length > 0)
      await this.store.update((memory) => keys.forEach((key) => delete memory.models[key]));
  }
}

function guessKey(key: string): string {
  return `${key} guessed`;
}
