import { settingsAt } from '../../agent/workspace-settings';
import { commandIn } from '../../agent/slash-registry';
import { UserError } from '../../errors/user-error';
import { findProvider, hideKeys, knownKeys } from '../../model/providers';
import { realFolder } from '../../workspace/folder';
import { checkedGoal } from '../goals';
import { findWorkflow, inputValues, keepable } from '../workflows';
import type { Action, Draft, Plan } from './schedule';
import type { ScheduleServices } from './schedules';
import { whenOf } from './timing';

/** Every schedule is in one file. Longer instructions belong in a file that the prompt names. */
const MAX_CHARACTERS = 20_000;
const MAX_TITLE = 100;

/** Checks a draft, so that what cannot work is refused now and not at three in the morning. It changes `before`, if given. */
export async function planOf(services: ScheduleServices, draft: Draft, before?: Plan): Promise<Plan> {
  const when = whenFor(draft, before, services.clock.now());
  const title = (draft.title ?? before?.title ?? '').trim().replace(/\s+/g, ' ');
  if (title.length > MAX_TITLE) throw new UserError('schedule.titleTooLong', { limit: MAX_TITLE });

  const { folder: named = before?.folder ?? null, model = before?.model ?? null } = draft;
  const folder = named ? await realFolder(named) : null;
  const { config } = await services.loadConfig(folder);
  if (draft.model?.provider) findProvider(config, services.env, draft.model.provider);

  const action = actionOf(draft, before?.action);
  if ('workflow' in action) {
    const { workflow } = await findWorkflow({ home: services.home, folder }, action.workflow);
    inputValues(workflow, action.inputs);
  } else if (action.prompt.startsWith('/')) await refuseAction(services, action.prompt, folder);

  const keys = await knownKeys(config, services);
  const { goal: asked = before?.goal } = draft;
  const goal = asked ? checkedGoal(asked, keys) : undefined;
  if (goal && 'workflow' in action) throw new UserError('goal.needsPrompt', {}, 'settings');

  return {
    title: hideKeys(title, keys),
    when,
    action:
      'prompt' in action
        ? { prompt: hideKeys(action.prompt, keys) }
        : { ...action, inputs: keepable(action.inputs, keys) },
    goal,
    folder,
    mode: draft.mode ?? before?.mode ?? config.permissions.mode,
    model,
  };
}

/** An action such as `/clear` is carried out by a window or a terminal, and a run has neither. */
async function refuseAction(
  services: ScheduleServices,
  prompt: string,
  folder: string | null,
): Promise<void> {
  const called = await commandIn(prompt, services.features, await settingsAt(services, folder));
  if (called?.command.kind === 'action')
    throw new UserError('schedule.isAction', { name: called.command.name });
}

function whenFor(draft: Draft, before: Plan | undefined, now: number): Plan['when'] {
  const timeZone = draft.timeZone ?? before?.when.timeZone;
  if (!before || (draft.in ?? draft.at ?? draft.cron) !== undefined)
    return whenOf({ ...draft, timeZone }, now);
  return timeZone === before.when.timeZone ? before.when : whenOf({ ...before.when, timeZone }, now);
}

function actionOf({ prompt, workflow, inputs }: Draft, before: Action | undefined): Action {
  const kept: Draft = (prompt ?? workflow) === undefined ? { ...before } : { prompt, workflow };
  const text = kept.prompt?.trim();
  const name = kept.workflow?.trim();

  let action: Action;
  if (name && !text) action = { workflow: name, inputs: inputs ?? kept.inputs ?? {} };
  else if (text && !name && !inputs) action = { prompt: text };
  else throw new UserError('schedule.oneAction');

  if ((text ?? JSON.stringify(action)).length > MAX_CHARACTERS)
    throw new UserError('schedule.tooLong', { limit: MAX_CHARACTERS });
  return action;
}
