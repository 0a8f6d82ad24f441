import type { Declaration } from '../../config/declarations';
import { userHomeOf, variable, type Environment } from '../../config/home';
import { UserError } from '../../errors/user-error';
import { childEnvironment } from '../../workspace/child-environment';

/** `${NAME}` and `${NAME:-default}`, and VS Code's `${env:NAME}` and `${input:name}`. */
const REFERENCE = /\$\{(?:env:)?([A-Za-z_]\w*|input:[\w.-]+)(?::-([^{}]*))?\}/g;

export interface VariableSources {
  env: Environment;
  /** The model providers' keys. */
  keys: string[];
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

    return text.replace(REFERENCE, (reference, name: string, fallback?: string) => {
      const value = this.folderNamed(name) ?? this.optional(name) ?? fallback;
      if (value !== undefined) return value;

      // Codex fills in nothing, so in its file this is meant for a shell.
      return this.declaration.dialect === 'codex' ? reference : this.required(name);
    });
  }

  required(name: string): string {
    const value = this.optional(name);
    if (value !== undefined) return value;

    const key = name.startsWith('input:') ? 'mcp.inputVariable' : 'mcp.unsetVariable';
    throw new UserError(key, { variable: name }, 'settings');
  }

  optional(name: string): string | undefined {
    const { env, keys } = this.sources;
    const value = Object.hasOwn(env, name) ? variable(env, name) : undefined;
    if (value === undefined) return undefined;

    // Trusting a folder lets its servers run. It does not hand them the keys that no other child gets.
    if (this.declaration.owner === 'project' && !(name in childEnvironment({ [name]: value }, keys)))
      throw new UserError('mcp.privateVariable', { variable: name }, 'settings');

    this.used.push([name, value]);
    return value;
  }

  private folderNamed(name: string): string | undefined {
    if (/^(CLAUDE|CAIRN)_PLUGIN_ROOT$/.test(name)) return this.declaration.plugin?.root;
    if (/^((CLAUDE|CAIRN)_PROJECT_DIR|workspaceFolder)$/.test(name)) return this.sources.workspace;
    return name === 'userHome' ? userHomeOf(this.sources.env) : undefined;
  }
}
