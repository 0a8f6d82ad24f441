import { realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { withoutSecrets } from '../../config/secret-variables';
import { JsonStore } from '../../files/json-store';
import { isPrivateVariable } from '../../workspace/child-environment';
import type { Variables } from './snapshot';

const variablesSchema = z.record(z.string(), z.string().nullable()).default({});

const storedSchema = z.object({
  /** The workspace that `folder` was reached from. */
  workspace: z.string().optional(),
  folder: z.string().optional(),
  variables: variablesSchema,
  /** Set inside the sandbox, with nobody asked. They would be a way out, so only sandboxed commands get them. */
  sandboxVariables: variablesSchema,
});

type Stored = z.infer<typeof storedSchema>;

/** An exported function has no such name. */
const IDENTIFIER = /^[A-Za-z_]\w*$/;

/** The shell's own bookkeeping, and whatever makes it run code or read a line otherwise than the gate does. */
const NEVER_CARRIED =
  /^(_|PWD|OLDPWD|SHLVL|ENV|BASH\w*|SHELLOPTS|POSIXLY_CORRECT|PS4|PROMPT_COMMAND|IFS|CDPATH|GLOBIGNORE|E?UID|PPID|CAIRN_OWNER_\w*|__cairn_\w*)$/;

/** Linux starts no program while one variable is past 128 KB, and a character can take three bytes. */
const MAX_VALUE = 40_000;

/** What carries over from one of a session's commands to the next. It can hold secrets, so it is not in the log. */
export class ShellState {
  private constructor(
    private readonly store: JsonStore<Stored>,
    private readonly stored: Stored,
  ) {}

  static async load(sessionFolder: string): Promise<ShellState> {
    const store = new JsonStore(join(sessionFolder, 'shell.json'), storedSchema);
    return new ShellState(store, await store.read());
  }

  /** Where the next command starts. */
  folderIn(workspace: string): string {
    return this.stored.workspace === workspace ? (this.stored.folder ?? workspace) : workspace;
  }

  /** `listed` is given for a sandboxed command: the secret variables that it may have. */
  variablesFor(hideKeys: (text: string) => string, listed?: string[]): Variables {
    const { variables, sandboxVariables } = this.stored;
    return carried(
      listed ? { ...withoutSecrets(variables, listed), ...sandboxVariables } : variables,
      hideKeys,
    );
  }

  /** Forgets a folder that was reached from another workspace. */
  async enter(workspace: string): Promise<void> {
    if (this.stored.workspace !== undefined && this.stored.workspace !== workspace)
      await this.moveTo(workspace, workspace);
  }

  async moveTo(folder: string, workspace: string): Promise<void> {
    Object.assign(this.stored, { workspace, folder });
    await this.save();
  }

  async setVariables(
    changes: Variables,
    isConfined: boolean,
    hideKeys: (text: string) => string,
  ): Promise<void> {
    const kept = carried(changes, hideKeys);
    if (Object.keys(kept).length === 0) return;

    const { variables, sandboxVariables } = this.stored;
    for (const name of Object.keys(kept)) delete sandboxVariables[name];
    Object.assign(isConfined ? sandboxVariables : variables, kept);
    await this.save();
  }

  private save(): Promise<void> {
    return this.store.update((data) => Object.assign(data, this.stored));
  }
}

/** The real path of a folder, or nothing if there is no such folder. */
export async function existingFolder(path: string): Promise<string | undefined> {
  try {
    return (await stat(path)).isDirectory() ? await realpath(path) : undefined;
  } catch {
    return undefined;
  }
}

function carried(variables: Variables, hideKeys: (text: string) => string): Variables {
  const isCarried = ([name, value]: [string, string | null]): boolean => {
    if (!IDENTIFIER.test(name) || NEVER_CARRIED.test(name) || isPrivateVariable(name)) return false;
    return value === null || (value.length <= MAX_VALUE && hideKeys(value) === value);
  };
  return Object.fromEntries(Object.entries(variables).filter(isCarried));
}
