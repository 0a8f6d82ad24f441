import './permissions.css';
import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import type { Mode, Preferences, Settings } from '../../core/view-models/types';
import { visibleText } from '../../resources/translations/visible-text';
import { ui } from '../app/client-state';
import { engine, host } from '../app/connection';
import { t } from '../app/language';
import { useAction } from '../app/use-action';
import { MODES } from '../composer/mode-picker';
import { SandboxStatus } from '../composer/sandbox-status';
import { ProblemCard } from '../controls/callout';
import { CopyButton } from '../controls/copy-button';
import { Field, isKey } from '../controls/field';
import { TrustedFolders } from '../trust/trusted-folders';
import { FolderModeList } from './folder-mode-list';
import { FolderGrants, SessionGrants } from './grant-list';
import { HostList } from './host-list';

export const PermissionsTab = observer(function PermissionsTab({
  settings,
}: {
  settings: Settings;
}): ReactElement {
  const { mode, maxSteps, maxCost, preferences, grants, hosts, auditPath } = settings;
  const { run, problem } = useAction();

  const setMaxSteps = (input: HTMLInputElement): void => {
    if (!input.checkValidity()) input.value = input.defaultValue;
    else if (input.valueAsNumber !== maxSteps)
      run(() => engine.call('config.update', { maxSteps: input.valueAsNumber }));
  };
  const setMaxCost = (input: HTMLInputElement): void => {
    const amount = input.value === '' ? null : input.valueAsNumber;
    if (!input.checkValidity()) input.value = input.defaultValue;
    else if (amount !== (maxCost ?? null)) run(() => engine.call('config.update', { maxCost: amount }));
  };
  const setApprovals = (approvals: Preferences['approvals']): void =>
    run(() => host.call('preferences.set', { approvals }));

  return (
    <>
      {problem && <ProblemCard problem={problem} />}

      <Field label={t('settings.mode')} hint={t(`mode.${mode}.hint`)}>
        <select
          className="input"
          value={mode}
          onChange={({ target }) => run(() => engine.call('config.update', { mode: target.value as Mode }))}
        >
          {MODES.map((option) => (
            <option key={option} value={option}>
              {t(`mode.${option}`)}
            </option>
          ))}
        </select>
      </Field>

      <h4>{t('sandboxStatus.title')}</h4>
      <SandboxStatus whenAvailable="sandboxStatus.available" />

      {window.cairnPort && (
        <Field label={t('settings.approvals')}>
          <select
            className="input"
            value={preferences.approvals}
            onChange={({ target }) => setApprovals(target.value as Preferences['approvals'])}
          >
            <option value="dialog">{t('settings.approvals.dialog')}</option>
            <option value="card">{t('settings.approvals.card')}</option>
          </select>
        </Field>
      )}

      <div className="field-pair">
        <Field label={t('settings.maxSteps')} hint={t('settings.maxSteps.hint')}>
          <input
            key={maxSteps}
            className="input"
            type="number"
            required
            min={1}
            defaultValue={maxSteps}
            onBlur={(event) => setMaxSteps(event.target)}
            onKeyDown={(event) => isKey(event, 'Enter') && event.currentTarget.blur()}
          />
        </Field>

        <Field label={t('settings.maxCost')} hint={t('settings.maxCost.hint')}>
          <input
            key={maxCost}
            className="input"
            type="number"
            min={0.001}
            step="any"
            defaultValue={maxCost}
            onBlur={(event) => setMaxCost(event.target)}
            onKeyDown={(event) => isKey(event, 'Enter') && event.currentTarget.blur()}
          />
        </Field>
      </div>

      <FolderModeList folders={settings.folderModes} />
      {ui.openSession && <SessionGrants id={ui.openSession} />}
      <FolderGrants grants={grants} />
      <TrustedFolders />
      <HostList hosts={hosts} />

      <h4>
        {t('audit.title')}
        <small>{t('audit.hint')}</small>
      </h4>
      <ul className="settings-list">
        <li className="audit-path">
          <div>
            <code>{visibleText(auditPath)}</code>
          </div>
          <CopyButton text={auditPath} />
        </li>
      </ul>
    </>
  );
});
