import { plain, phrase, strings, type Phrase } from '../../../resources/translations';
import { isDisabled, type ExtensionState } from '../../agent/extension-state';
import { instructionFoldersIn } from '../instructions';
import type { WorkspaceSettings } from '../../agent/workspace-settings';
import type { SlashCommand } from '../../agent/slash-command';
import type { PolicySources } from '../../permissions/folder-policy';
import { discover, type PromptKind } from './discovery';
import { expand } from './expansion';
import { slashName, type Found, type PromptFile } from './prompt-file';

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
        const { name, origin, offIn, unhonoured } = file;
        if (offIn)
          return { kind, name, origin, status: 'off', detail: phrase('agents.offIn', { path: offIn }) };

        const isOff = this.isOff(settings, file);
        return {
          kind,
          name,
          origin,
          detail: describe(file),
          ...(unhonoured.length > 0 && { unhonoured }),
          status: isOff ? 'off' : 'ready',
          actions: [isOff ? 'enable' : 'disable'],
        };
      }),
    ];
  };

  private isOff({ config }: WorkspaceSettings, { name, offIn }: PromptFile): boolean {
    return offIn !== undefined || isDisabled(config, this.kind, name);
  }
}

/** The built-in ones are described to people in their own language. */
function describe({ name, description, origin }: PromptFile): Phrase {
  const key = `slash.${name}`;
  return origin.owner === 'built-in' && key in strings ? { key } : plain(description);
}

function commandFor(file: PromptFile): SlashCommand {
  const { name, argumentHint, origin } = file;
  const isOurs = origin.owner === 'built-in' && !origin.plugin;

  return {
    kind: 'prompt',
    name: slashName(name),
    description: describe(file),
    argument: argumentHint && !isOurs ? plain(argumentHint) : phrase('slash.details'),
    expand: (turn, argument, run) => expand(file, turn, argument, run),
  };
}
