import { join } from 'node:path';
import { z } from 'zod';
import { phraseSchema, UserError } from '../../errors/user-error';
import { JsonStore } from '../../files/json-store';

export const RECORDS_FILE = 'discovery.json';

/** Not `bypass`, which could write to the project itself, and not `plan`, which could do no work. */
const modeSchema = z.enum(['normal', 'edits', 'auto']);

export const choicesSchema = z.object({
  isOn: z.boolean().default(true),
  mode: modeSchema.default('edits'),
  focus: z.string().trim().max(2000).default(''),
  runsPerDay: z.int().min(1).max(24).default(4),
  /** In US dollars. */
  costPerDay: z.number().positive().max(10_000).default(2),
});
export type Choices = z.infer<typeof choicesSchema>;

const projectSchema = choicesSchema.extend({
  folder: z.string(),
  /** The project's fingerprint when a run last found nothing. */
  asleepAt: z.string().optional(),
});
export type Project = z.infer<typeof projectSchema>;

const changedFileSchema = z.object({
  /** From the top of the project, with forward slashes. */
  path: z.string(),
  kind: z.enum(['added', 'changed', 'deleted', 'renamed']),
  from: z.string().optional(),
});
export type ChangedFile = z.infer<typeof changedFileSchema>;

export const reportSchema = z.object({
  /** It names a folder and a branch. */
  id: z.string().regex(/^[\da-f]{8}$/),
  folder: z.string(),
  startedAt: z.number(),
  status: z.enum(['looking', 'working', 'ready', 'applied', 'discarded', 'nothing', 'stopped', 'failed']),
  session: z.string().optional(),
  title: z.string().default(''),
  why: z.string().default(''),
  what: z.string().default(''),
  checks: z.string().default(''),
  denied: z.array(z.object({ subject: z.string(), reason: phraseSchema.optional() })).default([]),
  cost: z.number().default(0),
  /** Some request had no known price, so `cost` is only a floor. */
  isUnpriced: z.boolean().optional(),
  problem: phraseSchema.optional(),
  files: z.array(changedFileSchema).default([]),
  /** Set from before the worktree is made until after it has gone, so that a crash strands none. */
  hasWorktree: z.boolean().default(false),
  /** What the project lacked when the worktree went: its place in the trash, and the branches that stay. */
  kept: z.object({ trashed: z.string().optional(), branches: z.array(z.string()) }).optional(),
  /** Git's id for the worktree's content as the run left it. */
  tree: z.string().optional(),
  /** Asks whichever process has the run to stop it. */
  isStopping: z.boolean().optional(),
});
export type Report = z.infer<typeof reportSchema>;

const recordsSchema = z.object({
  projects: z.array(projectSchema).default([]),
  /** Newest first. */
  reports: z.array(reportSchema).default([]),
});
export type Records = z.infer<typeof recordsSchema>;

export function isRunning({ status }: Report): boolean {
  return status === 'looking' || status === 'working';
}

export function projectIn({ projects }: Records, folder: string): Project {
  const project = projects.find((each) => each.folder === folder);
  if (!project) throw new UserError('discovery.unknownProject', { path: folder });
  return project;
}

export function reportIn({ reports }: Records, id: string): Report {
  const report = reports.find((each) => each.id === id);
  if (!report) throw new UserError('discovery.unknownReport', { id });
  return report;
}

/** What the user has turned on, and what came of it. It lives in the home, where no project can write it. */
export class RecordStore {
  readonly folder: string;
  private readonly store: JsonStore<Records>;

  constructor(
    home: string,
    private readonly onChange: () => void,
  ) {
    this.folder = join(home, 'discovery');
    this.store = new JsonStore(join(this.folder, RECORDS_FILE), recordsSchema);
  }

  read(): Promise<Records> {
    return this.store.read();
  }

  async update(change: (records: Records) => void): Promise<void> {
    await this.store.update(change);
    this.onChange();
  }

  amend(id: string, changes: Partial<Report>): Promise<void> {
    return this.update((records) => void Object.assign(reportIn(records, id), changes));
  }

  /** Holds the files of a report's change, as they were and as the run left them. */
  filesOf(id: string): string {
    return join(this.folder, 'changes', id);
  }
}
