import { resolve } from 'node:path';
import { phrase } from '../../../resources/translations';
import type { ActionCommand } from '../../agent/slash-command';
import { EFFORTS, effortSchema, MODES, modeSchema, type ModelChoice } from '../../config/schema';
import { expandHome } from '../../files/expand-home';
import { listProviders } from '../../model/providers';
import { realFolder, realFolders } from '../../workspace/folder';
import type { Services } from '../../agent/services';
import { action, listOf, oneOf, sessionAction, type Call } from './action';

/** What the pickers of the composer choose. */
export function choiceActions({ env }: Services): ActionCommand[] {
  /** `MODEL`, or `PROVIDER MODEL`. Names have slashes and colons, so only a space can part them. */
  const modelOf = ({ argument, settings, session }: Call): ModelChoice | null => {
    const words = argument.replace(/\s+/g, ' ');

    // A provider's name may have spaces too, so the longest that fits is meant.
    const [provider] = listProviders(settings.config, env)
      .map(({ name }) => name)
      .filter((name) => words.toLowerCase().startsWith(`${name.toLowerCase()} `))
      .toSorted((a, b) => b.length - a.length);
    if (provider) return { provider, model: words.slice(provider.length + 1) };
    return argument.toLowerCase() === 'default' ? null : { ...session?.state.model, model: argument };
  };

  return [
    action(
      'model',
      (call) => {
        const { argument, settings, session, say } = call;
        const model = argument ? modelOf(call) : session?.state.model;
        const name = model?.model ?? settings.config.model ?? say('report.none');
        if (argument) return { choose: { model }, said: say('said.model', { name }) };
        return { show: 'model', report: listOf(say('cost.model'), [{ name, value: model?.provider }]) };
      },
      { argument: phrase('slash.model.argument') },
    ),

    action(
      'effort',
      ({ argument, say }) => {
        const effort = effortSchema.safeParse(argument).data ?? null;
        return {
          choose: { effort },
          said: say('effort.label', { name: say(`effort.${effort ?? 'usual'}`) }),
        };
      },
      {
        ...oneOf([...EFFORTS, 'default'], (word) => phrase(`effort.${word === 'default' ? 'usual' : word}`)),
        needsArgument: true,
      },
    ),

    action(
      'mode',
      ({ argument, say }) => {
        const mode = modeSchema.parse(argument);
        return { choose: { mode }, said: say('mode.label', { name: say(`mode.${mode}`) }) };
      },
      { ...oneOf(MODES, (mode) => phrase(`mode.${mode}.hint`)), needsArgument: true },
    ),

    action(
      'plan',
      ({ argument, say }) => ({
        choose: { mode: 'plan' },
        ...(argument ? { send: argument } : { said: say('mode.label', { name: say('mode.plan') }) }),
      }),
      { argument: phrase('slash.plan.argument') },
    ),

    sessionAction(
      'add-dir',
      async ({ argument, settings, session, say }) => {
        const path = await realFolder(
          resolve(settings.workspace, expandHome(argument.replace(/^(["'])(.*)\1$/, '$2'))),
        );
        const { folders } = session.state;
        const isAdded = !folders.includes(path);

        const wanted = isAdded ? [...folders, path] : folders.filter((each) => each !== path);
        await session.record({ type: 'session.changed', folders: await realFolders(wanted, folders) });
        return { said: say(isAdded ? 'said.folderAdded' : 'said.folderRemoved', { path }) };
      },
      { argument: phrase('slash.add-dir.argument'), needsArgument: true, reachesOut: true },
    ),
  ];
}
