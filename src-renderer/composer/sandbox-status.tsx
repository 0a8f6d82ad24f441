import { LoaderCircle, ShieldAlert, ShieldCheck } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import type { StringKey } from '../../resources/translations';
import { visibleText } from '../../resources/translations/visible-text';
import { say, t } from '../app/language';
import { useView } from '../app/use-view';

/** Whether commands can be confined here, and why not. The engine finds out only once this is shown. */
export const SandboxStatus = observer(function SandboxStatus(props: {
  whenAvailable: StringKey;
}): ReactElement {
  const { state, failure } = useView('sandbox', '');

  if (state?.isAvailable) {
    return (
      <p className="sandbox-status">
        <ShieldCheck className="tone-good" />
        {t(props.whenAvailable)}
      </p>
    );
  }

  const reason = state?.reason ?? failure?.message;
  return (
    <p className="sandbox-status">
      {reason ? <ShieldAlert className="tone-warn" /> : <LoaderCircle className="spin" />}
      {reason
        ? t('sandboxStatus.unavailable', { reason: visibleText(say(reason)) })
        : t('sandboxStatus.checking')}
    </p>
  );
});
