import { join } from 'node:path';
import { z } from 'zod';
import { JsonStore } from '../files/json-store';

const projectSchema = z.object({
  /** The fingerprint of the folder's config when the user trusted it. A changed config asks again. */
  trusted: z.string().optional(),
  /** Allow rules that the user granted for this folder. */
  grants: z.array(z.string()).default([]),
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
    return (await this.all())[folder] ?? { grants: [] };
  }

  update(folder: string, change: (project: Project) => void): Promise<void> {
    return this.store.update(({ folders }) => change((folders[folder] ??= { grants: [] })));
  }
}
