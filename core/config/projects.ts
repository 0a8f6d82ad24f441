import { join } from 'node:path';
import { z } from 'zod';
import { JsonStore } from '../files/json-store';
import { isInside } from '../files/real-path';
import type { Mode } from './schema';

const folderModeSchema = z.enum(['edits', 'auto']);
export type FolderMode = z.infer<typeof folderModeSchema>;

const worktreeSchema = z.object({
  /** The folder that it was made from. */
  project: z.string(),
  branch: z.string(),
  isSetUp: z.boolean().optional(),
  /** Nothing that runs in it may change the project unasked: see `permissions/apart.ts`. */
  isApart: z.boolean().optional(),
});
export type Worktree = z.infer<typeof worktreeSchema>;

const folderCopySchema = z.object({
  /** The folder that this one stands in for. */
  original: z.string(),
  /** What was copied, and where to. These lie above the two folders if the original is a part of a repository. */
  from: z.string(),
  to: z.string(),
  /** The session that it was made for. */
  session: z.string(),
});
export type FolderCopy = z.infer<typeof folderCopySchema>;

const projectSchema = z.object({
  /** The fingerprint of the folder's config when the user trusted it. A changed config asks again. */
  trusted: z.string().optional(),
  /** Allow rules that the user granted for this folder. */
  grants: z.array(z.string()).default([]),
  /** Set once the user has let Cairn work in this folder: the mode of its new sessions in the app. */
  mode: folderModeSchema.optional(),
  /** Set for a worktree that Cairn made. Its trust and its grants are its project's. */
  worktree: worktreeSchema.optional(),
  /** Set for an attempt's copy. Its trust and its grants are its original's. */
  copy: folderCopySchema.optional(),
});
export type Project = z.infer<typeof projectSchema>;

const projectsSchema = z.object({ folders: z.record(z.string(), projectSchema).default({}) });

/** What the user has decided about each folder. It lives in the home, where no project can write it. */
export class Projects {
  private readonly store: JsonStore<z.infer<typeof projectsSchema>>;

  constructor(home: string) {
    this.store = new JsonStore(join(home, 'projects.json'), projectsSchema);
  }

  async all(): Promise<Record<string, Project>> {
    return (await this.store.read()).folders;
  }

  async get(folder: string): Promise<Project> {
    const folders = await this.all();
    return folders[originIn(folders, folder)] ?? { grants: [] };
  }

  /** The mode that the app starts a session in. A config that says `plan`, or allows more, stands. */
  async startingMode(folder: string | null, configured: Mode): Promise<Mode> {
    if (folder === null || (configured !== 'normal' && configured !== 'edits')) return configured;
    return (await this.get(folder)).mode ?? configured;
  }

  /** The project that a worktree or a copy was made from. Any other folder is its own. */
  async originOf(folder: string): Promise<string> {
    return originIn(await this.all(), folder);
  }

  async worktreeAt(folder: string): Promise<Worktree | undefined> {
    return (await this.all())[folder]?.worktree;
  }

  setWorktree(folder: string, worktree: Worktree | undefined): Promise<void> {
    return this.store.update(({ folders }) => {
      if (worktree) folders[folder] = { grants: [], worktree };
      else delete folders[folder];
    });
  }

  /** Replaces the copies that lie in a folder. */
  setCopies(within: string, copies: Record<string, FolderCopy>): Promise<void> {
    return this.store.update(({ folders }) => {
      for (const [folder, { copy }] of Object.entries(folders))
        if (copy && isInside(within, folder)) delete folders[folder];
      for (const [folder, copy] of Object.entries(copies)) folders[folder] = { grants: [], copy };
    });
  }

  update(folder: string, change: (project: Project) => void): Promise<void> {
    return this.store.update(({ folders }) =>
      change((folders[originIn(folders, folder)] ??= { grants: [] })),
    );
  }
}

export function originIn(folders: Record<string, Project>, folder: string): string {
  const original = folders[folder]?.copy?.original ?? folder;
  return folders[original]?.worktree?.project ?? original;
}
