import './updates.css';
import { CircleArrowUp } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import type { UpdateState } from '../../core/view-models/types';
import { updateUi } from '../app/client-state';
import { host } from '../app/connection';
import { t } from '../app/language';
import { useAction } from '../app/use-action';
import { Button, onOwnClick } from '../controls/button';
import { ProblemCard } from '../controls/callout';
import { Placeholder } from '../controls/placeholder';

/** Only the desktop app's own window is told about updates. */
const updates = window.cairnPort && host.subscribe('updates', '').mirrored;

/** A row of the sidebar, which is all that a newer release puts in the user's way. */
export const UpdateNotice = observer(function UpdateNotice(): ReactElement | null {
  if (!updates?.state?.isOn || !updates.state.newer) return null;

  return (
    <div className="sidebar-bar">
      <Button
        look="quiet"
        className="updates-notice"
        icon={CircleArrowUp}
        onClick={() => updateUi({ settingsTab: 'updates' })}
      >
        {t('updates.notice')}
      </Button>
    </div>
  );
});

export const UpdatesTab = observer(function UpdatesTab(): ReactElement {
  const { run, problem } = useAction();
  const state = updates?.state;
  if (!state) return <Placeholder view={updates ?? {}} />;

  const [step, label] = nextStep(state);
  const isWaiting = state.stage === 'checking' || state.stage === 'installing';
  const failure = problem ?? state.problem;

  return (
    <>
      <div className="updates-version">
        <div>
          <h4>{t('updates.version', { version: state.version })}</h4>
          <output>{statusOf(state)}</output>
        </div>
        {state.hasFeed && (
          // One button throughout, so that the keyboard's focus stays on it.
          <Button
            look={step === 'download' || step === 'install' ? 'primary' : 'plain'}
            disabled={!state.isOn}
            aria-disabled={isWaiting}
            onClick={onOwnClick(() => isWaiting || run(() => host.call(`updates.${step}`, {})))}
          >
            {t(`updates.${label}`)}
          </Button>
        )}
      </div>
      {failure && <ProblemCard problem={failure} />}

      {state.hasFeed && (
        <div className="updates-switch">
          <label className="routing-switch">
            <input
              type="checkbox"
              checked={state.isOn}
              disabled={state.stage === 'installing'}
              onChange={({ target }) => run(() => host.call('updates.switch', { isOn: target.checked }))}
            />
            {t('updates.switch')}
          </label>
          <small>{t('updates.switch.hint')}</small>
        </div>
      )}
    </>
  );
});

type Step = 'check' | 'download' | 'cancel' | 'install';

function nextStep({ isOn, newer, stage, canInstall }: UpdateState): [Step, label: Step | 'openPage'] {
  if (!isOn || !newer) return ['check', 'check'];
  if (stage === 'downloading') return ['cancel', 'cancel'];
  if (stage === 'ready' || stage === 'installing') return ['install', 'install'];
  return ['download', canInstall ? 'download' : 'openPage'];
}

function statusOf({ hasFeed, isOn, stage, newer: version, canInstall, percent }: UpdateState): string {
  if (!hasFeed) return t('updates.noFeed');
  if (!isOn) return t('updates.off');
  if (stage === 'checking') return t('updates.checking');
  if (!version) return t(stage === 'checked' ? 'updates.current' : 'updates.unchecked');
  if (stage === 'downloading') return t('updates.downloading', { version, percent });
  if (stage === 'installing') return t('updates.installing', { version });
  if (stage === 'ready') return t('updates.ready', { version });
  return t(canInstall ? 'updates.available' : 'updates.byHand', { version });
}
