import { join } from 'node:path';
import { z } from 'zod';
import { JsonStore } from '../../files/json-store';

const commitSchema = z.string().regex(/^[\da-f]{40,64}$/);

const moveSchema = z.object({
  /** The git lock that Cairn takes for the move holds this, which tells it from a lock of the user's. */
  id: z.string(),
  /** The worktree or the project. */
  folder: z.string(),
  ref: z.string(),
  from: commitSchema,
  to: commitSchema,
  /** A commit leaves the files as they are, and a checkout rewrites them. */
  kind: z.enum(['commit', 'checkout']),
  /** It was cut short, and has since been completed or taken back. */
  isSettled: z.boolean().optional(),
});

/** One step of a merge: a folder's branch, index and files go from one commit to a later one. */
export type Move = z.infer<typeof moveSchema>;

const intentSchema = z.object({
  worktree: z.string(),
  into: z.string(),
  message: z.string(),
  /** Of the worktree as it was when the user asked for the merge. */
  fingerprint: z.string(),
  /** The latest step that may have begun. */
  move: moveSchema.optional(),
});
export type Intent = z.infer<typeof intentSchema>;

const intentsSchema = z.object({ projects: z.record(z.string(), intentSchema).default({}) });

/** The merge that each project has begun and not ended. It is on disk before git changes anything. */
export class MergeIntents {
  private readonly store: JsonStore<z.infer<typeof intentsSchema>>;

  constructor(home: string) {
    this.store = new JsonStore(join(home, 'merges.json'), intentsSchema);
  }

  async get(project: string): Promise<Intent | undefined> {
    return (await this.store.read()).projects[project];
  }

  set(project: string, intent: Intent | undefined): Promise<void> {
    return this.store.update(({ projects }) => {
      if (intent) projects[project] = intent;
      else delete projects[project];
    });
  }
}
