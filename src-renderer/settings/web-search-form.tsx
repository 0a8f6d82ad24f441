import { observer } from 'mobx-react-lite';
import { useState, type ReactElement } from 'react';
import type { WebSearchSetup } from '../../core/view-models/types';
import { engine } from '../app/connection';
import { t } from '../app/language';
import { useAction } from '../app/use-action';
import { useView } from '../app/use-view';
import { Button } from '../controls/button';
import { ProblemCard } from '../controls/callout';
import { Field } from '../controls/field';
import { Placeholder } from '../controls/placeholder';

type Provider = WebSearchSetup['provider'];

const NAMES = { searxng: 'SearXNG', brave: 'Brave', tavily: 'Tavily' };

export const WebSearchForm = observer(function WebSearchForm(): ReactElement {
  const view = useView('webSearch', '');
  const [edited, setEdited] = useState<{ provider: Provider; url?: string; key?: string }>();
  const { run, problem, isBusy } = useAction();
  if (!view.state) return <Placeholder view={view} />;

  const form = edited ?? { provider: view.state.provider };
  const { provider, url = view.state.url, key = '' } = form;
  const known = provider && provider !== 'searxng' ? view.state.keys[provider] : undefined;

  const save = (): void =>
    run(async () => {
      await engine.call('webSearch.save', {
        provider,
        url: form.url ?? (url ? undefined : ''),
        key: key || undefined,
      });
      setEdited(undefined);
    });
  const action = (
    <Button disabled={!edited || isBusy} onClick={save}>
      {t('action.save')}
    </Button>
  );

  return (
    <div className="extension-form">
      <Field label={t('searchForm.provider')} action={provider ? undefined : action}>
        <select
          className="input"
          value={provider ?? ''}
          onChange={({ target }) => setEdited({ provider: (target.value || null) as Provider })}
        >
          <option value="">{t('report.none')}</option>
          {Object.entries(NAMES).map(([id, name]) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </select>
      </Field>

      {provider === 'searxng' && (
        <Field label={t('searchForm.url')} action={action}>
          <input
            className="input"
            spellCheck={false}
            placeholder="http://localhost:8888"
            value={url}
            onChange={({ target }) => setEdited({ provider, url: target.value })}
          />
        </Field>
      )}
      {known && (
        <Field
          label={t('searchForm.key')}
          hint={
            known.source &&
            t(known.source === 'stored' ? 'searchForm.keyStored' : 'searchForm.keyVariable', {
              name: known.variable,
            })
          }
          action={action}
        >
          <input
            className="input"
            type="password"
            autoComplete="off"
            value={key}
            onChange={({ target }) => setEdited({ provider, key: target.value })}
          />
        </Field>
      )}
      {problem && <ProblemCard problem={problem} />}
    </div>
  );
});
