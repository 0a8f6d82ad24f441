import { observer } from 'mobx-react-lite';
import { useState, type ReactElement } from 'react';
import { visibleLine } from '../../resources/translations/visible-text';
import { engine } from '../app/connection';
import { t } from '../app/language';
import { useAction } from '../app/use-action';
import { Button } from '../controls/button';
import { ProblemCard } from '../controls/callout';
import { Field, isKey } from '../controls/field';
import { mayHoldKey, useDraft } from '../drafts/use-draft';

export const PluginForm = observer(function PluginForm(): ReactElement {
  const [from, setFrom, clear] = useDraft<string>(['plugins', 'source'], '', mayHoldKey);
  const [offered, setOffered] = useState<{ name: string; description?: string }[]>([]);
  const [done, setDone] = useState('');
  const { run, problem, isBusy } = useAction();
  const canInstall = from.trim() !== '' && !isBusy;

  const type = (text: string): void => {
    setFrom(text);
    setOffered([]);
    setDone('');
  };
  const install = (plugin?: string): void =>
    run(async () => {
      const result = await engine.call('plugin.install', { from, plugin });
      if (result.outcome === 'choose') return setOffered(result.plugins);

      clear();
      setOffered([]);
      setDone(t(`plugin.${result.outcome}`, { name: result.name }));
    });

  const action = (
    <Button disabled={!canInstall} onClick={() => install()}>
      {t(isBusy ? 'pluginForm.installing' : 'pluginForm.install')}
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
          onKeyDown={(event) => isKey(event, 'Enter') && canInstall && install()}
        />
      </Field>
      {problem && <ProblemCard problem={problem} />}
      {done && <output className="tone-good">{done}</output>}

      {offered.length > 0 && (
        <ul className="settings-list" aria-label={t('pluginForm.choose')}>
          {offered.map(({ name, description = '' }) => (
            <li key={name}>
              <div>
                {visibleLine(name)}
                <small>{visibleLine(description)}</small>
              </div>
              <Button
                disabled={isBusy}
                aria-label={`${t('pluginForm.install')}: ${visibleLine(name)}`}
                onClick={() => install(name)}
              >
                {t('pluginForm.install')}
              </Button>
            </li>
          ))}
        </ul>
      )}
    </div>
  );
});
