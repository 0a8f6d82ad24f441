import type { Declaration } from '../../config/declarations';
import type { KnownKeys } from '../../config/secret-variables';
import { userHomeOf, variable, type Environment } from '../../config/home';
import { expandVariables, folderVariables } from '../../config/variables';
import { UserError } from '../../errors/user-error';
import { childEnvironment } from '../../workspace/child-environment';

export interface VariableSources {
  env: Environment;
  /** The model providers' keys. */
  keys: KnownKeys;
  /** Where the server runs. */
  workspace: string;
}

/**
 * Fills in the variables of one definition, and remembers which it gave out, so that secrets can be hidden.
 * Its errors leave the `path` and the `line` for the caller to add.
 */
export class Variables {
  readonly used: [name: string, value: string][] = [];

  constructor(
    private readonly sources: VariableSources,
    private readonly declaration: Declaration,
  ) {}

  expand(text: string): string {
    if (this.declaration.isLiteral) return text;

    return expandVariables(
      text,
      (name) => this.folderNamed(name) ?? this.optional(name),
      // Codex fills in nothing, so in its file this is meant for a shell.
      (name, written) => (this.declaration.dialect === 'codex' ? written : this.required(name)),
    );
  }

  required(name: string): string {
    const value = this.optional(name);
    if (value !== undefined) return value;

    const key = name.startsWith('input:') ? 'mcp.inputVariable' : 'mcp.unsetVariable';
    throw new UserError(key, { variable: name }, 'settings');
  }

  optional(name: string): string | undefined {
    const { env, keys } = this.sources;
    const value = variable(env, name);
    if (value === undefined) return undefined;

    // Trusting a folder lets its servers run. It does not hand them the keys that no other child gets.
    if (this.declaration.owner === 'project' && !(name in childEnvironment({ [name]: value }, keys)))
      throw new UserError('mcp.privateVariable', { variable: name }, 'settings');

    this.used.push([name, value]);
    return value;
  }

  private folderNamed(name: string): string | undefined {
    const { env, workspace } = this.sources;
    const folders = folderVariables(workspace, this.declaration.plugin?.root);
    return variable({ ...folders, workspaceFolder: workspace, userHome: userHomeOf(env) }, name);
  }
}
