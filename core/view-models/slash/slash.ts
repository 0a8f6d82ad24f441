import { z } from 'zod';
import { translate, type Phrase } from '../../../resources/translations';
import { settingsAt } from '../../agent/workspace-settings';
import type { ActionCommand, Outcome, SlashCommand } from '../../agent/slash-command';
import { commandIn, commandsOf } from '../../agent/slash-registry';
import { refuseBannedMode } from '../../config/other-agents/mode-limits';
import { isAbove, modeSchema } from '../../config/schema';
import { UserError } from '../../errors/user-error';
import { command, type View } from '../../mirror/protocol';
import { onExtensionChange } from '../extension-watch';
import { liveView } from '../../session/live-view';
import type { Services } from '../../agent/services';
import { refusalOf } from './confinement';

export interface SlashEntry extends Pick<
  ActionCommand,
  'name' | 'description' | 'argument' | 'choices' | 'needsArgument' | 'needsSession'
> {
  kind: SlashCommand['kind'];
}

/** The `/` menu. The key is the folder's path, or empty for no folder. */
export function slashView(services: Services, key: string): Promise<View<{ commands: SlashEntry[] }>> {
  const read = async (): Promise<{ commands: SlashEntry[] }> => {
    // A folder or a config that is broken has a card of its own, and the user's commands still apply.
    const settings = await settingsAt(services, key || null)
      .catch(() => settingsAt(services, null))
      .catch(() => undefined);
    return { commands: settings ? (await commandsOf(services.features, settings)).map(entryOf) : [] };
  };
  return liveView(read, (refresh) => onExtensionChange(services, key || null, refresh));
}

function entryOf(each: SlashCommand): SlashEntry {
  const { kind, name, description, argument } = each;
  if (each.kind !== 'action') return { kind, name, description, argument, needsSession: kind === 'turn' };

  const { choices, needsArgument, needsSession } = each;
  return { kind, name, description, argument, choices, needsArgument, needsSession };
}

const typedSchema = z.object({
  id: z.string().nullable().default(null),
  /** Of the session that is yet to start. */
  folder: z.string().nullable().default(null),
  text: z.string(),
  language: z.enum(['en', 'zh']).default('en'),
  /** For a caller that must stay in its own session and folder: the highest mode that it may choose. */
  confinedTo: modeSchema.optional(),
});

/** Every host gives what was typed to this first. What is no action comes back to be sent, as it is. */
export async function runSlash(
  services: Services,
  { id, folder, text, language, confinedTo }: z.infer<typeof typedSchema>,
): Promise<Outcome> {
  const session = id === null ? undefined : await services.sessions.get(id);
  const settings = await settingsAt(services, session ? session.state.workspace : folder, session?.root.id);
  const { command: called, argument = '' } = (await commandIn(text, services.features, settings)) ?? {};

  const refusal = confinedTo && called && refusalOf(called);
  if (refusal) throw refusal;

  const needsSession = called?.kind === 'turn' || (called?.kind === 'action' && called.needsSession);
  if (needsSession && !session) throw new UserError('slash.needsSession', { name: called.name });
  if (called?.kind !== 'action') return { send: text };

  const { name, choices, needsArgument } = called;
  const fits = argument ? !choices || Object.hasOwn(choices, argument.toLowerCase()) : !needsArgument;
  if (!fits)
    throw new UserError('slash.badArgument', {
      name,
      argument: translate(language, called.argument as Phrase),
    });

  const outcome = await called.run({
    settings,
    session,
    language,
    confinedTo,
    argument: choices ? argument.toLowerCase() : argument,
  });
  if (confinedTo && outcome.choose?.mode && isAbove(outcome.choose.mode, confinedTo))
    throw new UserError('channel.modeTooHigh', { mode: confinedTo });
  refuseBannedMode(settings, outcome.choose?.mode);
  if (outcome.choose && outcome.open === undefined)
    await session?.record({ type: 'session.changed', ...outcome.choose });
  return outcome;
}

// oxlint-disable-next-line typescript/explicit-function-return-type -- both ends take their types from this table
export function slashCommands(services: Services) {
  return { 'slash.run': command(typedSchema, (typed) => runSlash(services, typed)) };
}
