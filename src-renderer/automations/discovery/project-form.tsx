import { observer } from 'mobx-react-lite';
import { useEffect, useRef, type ReactElement, type SyntheticEvent } from 'react';
import type { DiscoveryProject } from '../../../core/view-models/types';
import { offerFocus } from '../../app/attention';
import { ui, updateUi } from '../../app/client-state';
import { engine } from '../../app/connection';
import { folderName, say, t } from '../../app/language';
import { useAction } from '../../app/use-action';
import { FolderPicker } from '../../composer/folder-picker';
import { ModePicker } from '../../composer/mode-picker';
import { Button } from '../../controls/button';
import { Callout } from '../../controls/callout';
import { Field } from '../../controls/field';
import { useEdits } from '../../drafts/use-draft';

const MODES: DiscoveryProject['mode'][] = ['normal', 'edits', 'auto'];

/** Without a project, it turns discovery on for a new one. */
export const ProjectForm = observer(function ProjectForm(props: {
  project?: DiscoveryProject;
  recentFolders: string[];
  onDone: () => void;
}): ReactElement {
  const { project, onDone } = props;
  const saved = {
    folder: project?.folder as string | null | undefined,
    mode: project?.mode ?? 'edits',
    focus: project?.focus ?? '',
    runs: String(project?.runsPerDay ?? 4),
    cost: String(project?.costPerDay ?? 2),
  };
  const [fields, edit, clear] = useEdits(
    project ? ['discovery', 'edit', project.folder] : ['discovery', 'new'],
    saved,
  );
  const { folder = ui.newSession.workspace, mode, focus, runs, cost } = fields;

  // A new project's draft keeps the folder that it was begun in.
  const change = (changes: Partial<typeof saved>): void => edit({ folder, ...changes });
  const close = (): void => {
    clear();
    onDone();
  };
  const saving = useAction();

  const form = useRef<HTMLFormElement>(null);
  useEffect(() => offerFocus(form.current?.querySelector('textarea')), []);

  const submit = (event: SyntheticEvent): void => {
    // The folder picker's own form passes its events up to this one.
    if (event.target !== form.current) return;
    event.preventDefault();
    if (!folder) return updateUi({ isChoosingFolder: true });

    const choices = { mode, focus, runsPerDay: Number(runs), costPerDay: Number(cost) };
    const changed = Object.entries(choices).filter(
      ([name, value]) => value !== Reflect.get(project ?? {}, name),
    );
    saving.run(async () => {
      if (project) await engine.call('discovery.set', { folder, ...Object.fromEntries(changed) });
      else await engine.call('discovery.add', { folder, isOn: true, ...choices });
      close();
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
          onChange={(event) => change({ focus: event.target.value })}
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
            onChange={(event) => change({ runs: event.target.value })}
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
            onChange={(event) => change({ cost: event.target.value })}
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
          onChoose={(chosen) => change({ folder: chosen })}
        />
        <ModePicker
          mode={mode}
          choices={MODES}
          onChoose={(chosen) => change({ mode: MODES.find((each) => each === chosen) ?? mode })}
        />
        <div className="automation-buttons">
          <Button onClick={close}>{t('action.cancel')}</Button>
          <Button look="primary" type="submit" disabled={saving.isBusy}>
            {t(project ? 'action.save' : 'discovery.turnOn')}
          </Button>
        </div>
      </div>
    </form>
  );
});
