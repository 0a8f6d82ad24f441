import { observer } from 'mobx-react-lite';
import { useEffect, useRef, type ReactElement, type SyntheticEvent } from 'react';
import type { ScheduleDraft, ScheduleEntry } from '../../../core/view-models/types';
import { offerFocus } from '../../app/attention';
import { ui } from '../../app/client-state';
import { engine } from '../../app/connection';
import { say, t } from '../../app/language';
import { useAction } from '../../app/use-action';
import { useView } from '../../app/use-view';
import { FolderPicker } from '../../composer/folder-picker';
import { ModePicker } from '../../composer/mode-picker';
import { ModelPicker } from '../../composer/model-picker';
import { Button } from '../../controls/button';
import { Callout } from '../../controls/callout';
import { isNamedLikeKey, useEdits } from '../../drafts/use-draft';
import { goalChoiceOf, goalRequestOf, type GoalChoice } from '../../goals/goal-choice';
import { GoalFields } from '../../goals/goal-fields';
import { ActionFields, type ActionChoice } from './action-fields';
import { choiceOf, timingOf, type TimeChoice } from './presets';
import { TimeFields } from './time-fields';

interface Props {
  /** Without one, it makes a new schedule. */
  entry?: ScheduleEntry;
  recentFolders: string[];
  onDone: () => void;
}

interface Fields extends Partial<Pick<ScheduleEntry, 'folder' | 'mode'>>, Pick<ScheduleEntry, 'model'> {
  time: TimeChoice;
  action: ActionChoice;
  goal: GoalChoice;
}

/** It stands in the list and not in a dialog, which would cover the pickers' popups. */
export const ScheduleForm = observer(function ScheduleForm({
  entry,
  recentFolders,
  onDone,
}: Props): ReactElement {
  const saved: Fields = {
    time: choiceOf(entry?.when),
    action: { title: entry?.title ?? '', prompt: '', workflow: '', inputs: {}, ...entry?.action },
    goal: goalChoiceOf(entry?.goal),
    folder: entry?.folder,
    mode: entry?.mode,
    model: entry?.model ?? null,
  };
  const [fields, edit, clear, edits] = useEdits(
    entry ? ['schedules', 'edit', entry.id] : ['schedules', 'new'],
    saved,
    ({ part, value }) => part === 'inputs' && Object.keys(value ?? {}).some(isNamedLikeKey),
  );
  const { time, action, goal, folder = ui.newSession.workspace, mode: chosenMode, model } = fields;

  // A new schedule's draft keeps the folder that it was begun in.
  const change = (changes: Partial<Fields>): void => edit({ folder, ...changes });
  const close = (): void => {
    clear();
    onDone();
  };

  const defaults = useView('folder', folder ?? '', { keepsPrevious: true }).state;
  const mode = chosenMode ?? defaults?.mode ?? 'normal';
  const saving = useAction();

  const form = useRef<HTMLFormElement>(null);
  useEffect(
    () => offerFocus(form.current?.querySelector('textarea') ?? form.current?.querySelector('input')),
    [],
  );

  const submit = (event: SyntheticEvent): void => {
    // A picker's own form is in a portal, from which React still passes events up to this one.
    if (event.target !== form.current) return;
    event.preventDefault();

    // What has not been touched stays as it is by then, even a time that has passed.
    const sends = (...names: string[]): boolean =>
      !entry || edits.some(({ field, part = '' }) => names.includes(field === 'action' ? part : field));

    const { title, prompt, workflow, inputs } = action;
    const draft: ScheduleDraft = {
      ...(sends('time') && timingOf(time)),
      ...(sends('prompt', 'workflow', 'inputs') && (workflow ? { workflow, inputs } : { prompt })),
      ...(sends('goal', 'workflow') && { goal: (!workflow && goalRequestOf(goal)) || null }),
      ...(sends('title') && { title }),
      ...(sends('folder') && { folder }),
      ...(sends('mode') && { mode }),
      ...(sends('model') && { model }),
    };

    saving.run(async () => {
      await (entry
        ? engine.call('schedule.update', { id: entry.id, ...draft })
        : engine.call('schedule.create', draft));
      close();
    });
  };

  return (
    <form
      ref={form}
      className="automation-card automation-form"
      aria-label={entry?.name ?? t('schedule.new')}
      onSubmit={submit}
    >
      <ActionFields
        folder={folder}
        choice={action}
        onChange={(changes) => change({ action: { ...action, ...changes } })}
      />
      {!action.workflow && (
        <GoalFields
          isOptional
          folder={folder}
          mode={mode}
          choice={goal}
          onChange={(changes) => change({ goal: { ...goal, ...changes } })}
        />
      )}
      <TimeFields choice={time} onChange={(changes) => change({ time: { ...time, ...changes } })} />
      {mode === 'bypass' && <Callout tone="warn" text={t('schedule.bypass')} />}
      {saving.problem && <Callout tone="bad" text={say(saving.problem.message)} />}

      <div className="automation-foot">
        <FolderPicker
          path={folder}
          recent={recentFolders}
          isLocked={false}
          onChoose={(chosen) => change({ folder: chosen })}
        />
        <ModePicker mode={mode} onChoose={(chosen) => change({ mode: chosen })} />
        <ModelPicker
          choice={model}
          defaultModel={defaults?.model ?? null}
          onChoose={(chosen) => change({ model: chosen })}
        />
        <div className="automation-buttons">
          <Button onClick={close}>{t('action.cancel')}</Button>
          <Button look="primary" type="submit" disabled={saving.isBusy}>
            {t(entry ? 'action.save' : 'schedule.create')}
          </Button>
        </div>
      </div>
    </form>
  );
});
