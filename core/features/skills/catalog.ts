import { plain, phrase, strings, type Phrase } from '../../../resources/translations';
import { isDisabled, type ExtensionState } from '../../agent/extension-state';
import { instructionFoldersIn } from '../instructions';
import type { WorkspaceSettings } from '../../agent/workspace-settings';
import type { SlashCommand } from '../../agent/slash-command';
import { UserError } from '../../errors/user-error';
import type { PolicySources } from '../../permissions/folder-policy';
import { discover, type PromptKind } from './discovery';
import { slashName, type Found, type PromptFile } from './prompt-file';
import { fillIn } from './template';

const MAX_INLINE_COMMANDS = 20;

/** The skills, or the Markdown commands, of each workspace. They are looked for once in a turn. */
export class Catalog {
  private readonly found = new WeakMap<WorkspaceSettings, Promise<Found>>();

  constructor(
    private readonly kind: PromptKind,
    private readonly sources: PolicySources,
  ) {}

  all(settings: WorkspaceSettings): Promise<Found> {
    const found =
      this.found.get(settings) ??
      instructionFoldersIn(settings, this.sources).then((sourceFolders) =>
        discover(this.kind, sourceFolders, settings.extensions.plugins),
      );
    this.found.set(settings, found);
    return found;
  }

  async enabled(settings: WorkspaceSettings): Promise<PromptFile[]> {
    return (await this.all(settings)).files.filter((file) => !this.isOff(settings, file));
  }

  readonly commands = async (settings: WorkspaceSettings): Promise<SlashCommand[]> =>
    (await this.enabled(settings)).filter(({ isHidden }) => !isHidden).map(commandFor);

  readonly inspect = async (settings: WorkspaceSettings): Promise<ExtensionState[]> => {
    const { kind } = this;
    const { files, problems } = await this.all(settings);

    return [
      ...problems.map(({ name, origin, message }): ExtensionState => ({
        kind,
        name,
        origin,
        status: 'failed',
        detail: message,
      })),
      ...files.map((file): ExtensionState => {
        const { name, origin } = file;
        const isOff = this.isOff(settings, file);
        return {
          kind,
          name,
          origin,
          detail: describe(file),
          status: isOff ? 'off' : 'ready',
          actions: [isOff ? 'enable' : 'disable'],
        };
      }),
    ];
  };

  private isOff({ config }: WorkspaceSettings, { name }: PromptFile): boolean {
    return isDisabled(config, this.kind, name);
  }
}

/** The built-in ones are described to people in their own language. */
function describe({ name, description, origin }: PromptFile): Phrase {
  const key = `slash.${name}`;
  return origin.owner === 'built-in' && key in strings ? { key } : plain(description);
}

function commandFor(file: PromptFile): SlashCommand {
  const { name, argumentHint, folder, agent, origin } = file;
  const isOurs = origin.owner === 'built-in' && !origin.plugin;

  return {
    kind: 'prompt',
    name: slashName(name),
    description: describe(file),
    argument: argumentHint && !isOurs ? plain(argumentHint) : phrase('slash.details'),

    async expand(turn, argument, runCommands) {
      const { parts } = fillIn(file, argument);
      const commands = parts.flatMap((part) => ('command' in part ? part.command : []));
      if (commands.length > MAX_INLINE_COMMANDS)
        throw new UserError(
          'slash.tooManyInline',
          { path: origin.path, limit: MAX_INLINE_COMMANDS },
          'settings',
        );

      turn.grants.push(...file.allowedTools);
      const outputs = commands.length > 0 ? await runCommands(commands) : [];
      const text = parts.map((part) => ('text' in part ? part.text : outputs.shift())).join('');

      return [
        ...(agent
          ? [`Hand all of this to a subagent of type "${agent}" with the agent tool, and report its result.`]
          : []),
        ...(folder ? [`Skill ${name}. Follow it. Its files are in ${folder}.`] : []),
        text.trim(),
      ].join('\n\n');
    },
  };
}
