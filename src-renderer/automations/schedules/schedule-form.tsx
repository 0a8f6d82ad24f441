import { observer } from 'mobx-react-lite';
import { useEffect, useRef, useState, type ReactElement, type SyntheticEvent } from 'react';
import type { ScheduleDraft, ScheduleEntry } from '../../../core/view-models/types';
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
import { ActionFields, type ActionChoice } from './action-fields';
import { choiceOf, timingOf } from './presets';
import { TimeFields } from './time-fields';

interface Props {
  /** Without one, it makes a new schedule. */
  entry?: ScheduleEntry;
  recentFolders: string[];
  onDone: () => void;
}

/** It stands in the list and not in a dialog, which would cover the pickers' popups. */
export const ScheduleForm = observer(function ScheduleForm({
  entry,
  recentFolders,
  onDone,
}: Props): ReactElement {
  const [initialTime] = useState(() => choiceOf(entry?.when));
  const [time, setTime] = useState(initialTime);
  const [action, setAction] = useState<ActionChoice>({
    title: entry?.title ?? '',
    prompt: '',
    workflow: '',
    inputs: {},
    ...entry?.action,
  });
  const [folder, setFolder] = useState(entry ? entry.folder : ui.newSession.workspace);
  const [chosenMode, setMode] = useState(entry?.mode);
  const [model, setModel] = useState(entry?.model ?? null);

  const defaults = useView('folder', folder ?? '', { keepsPrevious: true }).state;
  const mode = chosenMode ?? defaults?.mode ?? 'normal';
  const saving = useAction();

  const form = useRef<HTMLFormElement>(null);
  useEffect(
    () => (form.current?.querySelector('textarea') ?? form.current?.querySelector('input'))?.focus(),
    [],
  );

  const submit = (event: SyntheticEvent): void => {
    // A picker's own form is in a portal, from which React still passes events up to this one.
    if (event.target !== form.current) return;
    event.preventDefault();

    // A time that has not been touched stays as it is, even one that has passed.
    const timing = entry && time === initialTime ? {} : timingOf(time);
    const { title, prompt, workflow, inputs } = action;
    const draft: ScheduleDraft = {
      ...timing,
      ...(workflow ? { workflow, inputs } : { prompt }),
      title,
      folder,
      mode,
      model,
    };

    saving.run(async () => {
      await (entry
        ? engine.call('schedule.update', { id: entry.id, ...draft })
        : engine.call('schedule.create', draft));
      onDone();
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
        onChange={(changes) => setAction({ ...action, ...changes })}
      />
      <TimeFields choice={time} onChange={(changes) => setTime({ ...time, ...changes })} />
      {mode === 'bypass' && <Callout tone="warn" text={t('schedule.bypass')} />}
      {saving.problem && <Callout tone="bad" text={say(saving.problem.message)} />}

      <div className="automation-foot">
        <FolderPicker path={folder} recent={recentFolders} isLocked={false} onChoose={setFolder} />
        <ModePicker mode={mode} onChoose={setMode} />
        <ModelPicker choice={model} defaultModel={defaults?.model ?? null} onChoose={setModel} />
        <div className="automation-buttons">
          <Button onClick={onDone}>{t('action.cancel')}</Button>
          <Button look="primary" type="submit" disabled={saving.isBusy}>
            {t(entry ? 'action.save' : 'schedule.create')}
          </Button>
        </div>
      </div>
    </form>
  );
});
