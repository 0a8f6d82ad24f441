import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import { t } from '../app/language';
import { Button } from '../controls/button';
import { Field, isKey } from '../controls/field';
import { mayHoldKey, useDraft } from '../drafts/use-draft';
import { InstallOutcome, useInstall } from './plugin-install';

export const PluginForm = observer(function PluginForm(): ReactElement {
  const [from, setFrom, clear] = useDraft<string>(['plugins', 'source'], '', mayHoldKey);
  const install = useInstall(from, clear);
  const canInstall = from.trim() !== '' && !install.isBusy;

  const type = (text: string): void => {
    setFrom(text);
    install.reset();
  };
  const action = (
    <Button disabled={!canInstall} onClick={() => install.start()}>
      {t(install.isBusy ? 'pluginForm.installing' : 'pluginForm.install')}
    </Button>
  );
  return (
    <div className="extension-form">
      <Field label={t('pluginForm.source')} hint={t('pluginForm.hint')} action={action}>
        <input
          className="input"
          spellCheck={false}
          placeholder={t('pluginForm.example')}
          value={from}
          onChange={({ target }) => type(target.value)}
          onKeyDown={(event) => isKey(event, 'Enter') && canInstall && install.start()}
        />
      </Field>
      <InstallOutcome of={install} />
    </div>
  );
});
