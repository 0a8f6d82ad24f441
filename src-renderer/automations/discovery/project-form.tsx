import { observer } from 'mobx-react-lite';
import { useEffect, useRef, useState, type ReactElement, type SyntheticEvent } from 'react';
import type { DiscoveryProject } from '../../../core/view-models/types';
import { ui, updateUi } from '../../app/client-state';
import { engine } from '../../app/connection';
import { folderName, say, t } from '../../app/language';
import { useAction } from '../../app/use-action';
import { FolderPicker } from '../../composer/folder-picker';
import { ModePicker } from '../../composer/mode-picker';
import { Button } from '../../controls/button';
import { Callout } from '../../controls/callout';
import { Field } from '../../controls/field';

const MODES: DiscoveryProject['mode'][] = ['normal', 'edits', 'auto'];

/** Without a project, it turns discovery on for a new one. */
export const ProjectForm = observer(function ProjectForm(props: {
  project?: DiscoveryProject;
  recentFolders: string[];
  onDone: () => void;
}): ReactElement {
  const { project, onDone } = props;
  const [folder, setFolder] = useState(project?.folder ?? ui.newSession.workspace);
  const [mode, setMode] = useState(project?.mode ?? 'edits');
  const [focus, setFocus] = useState(project?.focus ?? '');
  const [runs, setRuns] = useState(String(project?.runsPerDay ?? 4));
  const [cost, setCost] = useState(String(project?.costPerDay ?? 2));
  const saving = useAction();

  const form = useRef<HTMLFormElement>(null);
  useEffect(() => form.current?.querySelector('textarea')?.focus(), []);

  const submit = (event: SyntheticEvent): void => {
    // The folder picker's own form passes its events up to this one.
    if (event.target !== form.current) return;
    event.preventDefault();
    if (!folder) return updateUi({ isChoosingFolder: true });

    const limits = { runsPerDay: Number(runs), costPerDay: Number(cost) };
    saving.run(async () => {
      await engine.call('discovery.set', { folder, isOn: project?.isOn ?? true, mode, focus, ...limits });
      onDone();
    });
  };

  return (
    <form
      ref={form}
      className="automation-card automation-form"
      aria-label={project ? folderName(project.folder) : t('discovery.add')}
      onSubmit={submit}
    >
      <Field label={t('discovery.focus')}>
        <textarea
          className="input"
          rows={2}
          maxLength={2000}
          placeholder={t('discovery.focusHint')}
          value={focus}
          onChange={(event) => setFocus(event.target.value)}
        />
      </Field>
      <div className="automation-fields">
        <Field label={t('discovery.runsPerDay')} hint={t('discovery.runsHint')}>
          <input
            className="input"
            type="number"
            required
            min={1}
            max={24}
            value={runs}
            onChange={(event) => setRuns(event.target.value)}
          />
        </Field>
        <Field label={t('discovery.costPerDay')} hint={t('discovery.costHint')}>
          <input
            className="input"
            type="number"
            required
            min={0.01}
            max={10_000}
            step="any"
            value={cost}
            onChange={(event) => setCost(event.target.value)}
          />
        </Field>
      </div>
      <p className="discovery-facts">{t(`discovery.mode.${mode}`)}</p>
      {saving.problem && <Callout tone="bad" text={say(saving.problem.message)} />}

      <div className="automation-foot">
        <FolderPicker
          path={folder}
          recent={props.recentFolders}
          isLocked={Boolean(project)}
          onChoose={setFolder}
        />
        <ModePicker
          mode={mode}
          choices={MODES}
          onChoose={(chosen) => setMode(MODES.find((each) => each === chosen) ?? mode)}
        />
        <div className="automation-buttons">
          <Button onClick={onDone}>{t('action.cancel')}</Button>
          <Button look="primary" type="submit" disabled={saving.isBusy}>
            {t(project ? 'action.save' : 'discovery.turnOn')}
          </Button>
        </div>
      </div>
    </form>
  );
});
