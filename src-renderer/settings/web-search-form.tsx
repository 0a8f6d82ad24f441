import { observer } from 'mobx-react-lite';
import { type ReactElement } from 'react';
import type { WebSearchSetup } from '../../core/view-models/types';
import { engine } from '../app/connection';
import { t } from '../app/language';
import { useAction } from '../app/use-action';
import { useView } from '../app/use-view';
import { Button } from '../controls/button';
import { ProblemCard } from '../controls/callout';
import { Field } from '../controls/field';
import { Placeholder } from '../controls/placeholder';
import { mayHoldKey, useEdits } from '../drafts/use-draft';

type Provider = WebSearchSetup['provider'];

const NAMES = { searxng: 'SearXNG', brave: 'Brave', tavily: 'Tavily' };

export const WebSearchForm = observer(function WebSearchForm(): ReactElement {
  const view = useView('webSearch', '');
  const saved = { provider: view.state?.provider ?? null, url: view.state?.url ?? '', key: '' };
  const [{ provider, url, key }, change, clear, edits] = useEdits(
    ['webSearch'],
    saved,
    ({ field, value }) => field === 'key' || mayHoldKey(value),
  );
  const { run, problem, isBusy } = useAction();
  if (!view.state) return <Placeholder view={view} />;

  const { vendor } = view.state;
  const known = provider && provider !== 'searxng' ? view.state.keys[provider] : undefined;

  const save = (): void =>
    run(async () => {
      await engine.call('webSearch.save', {
        provider,
        url: url && url === saved.url ? undefined : url,
        key: key || undefined,
      });
      clear();
    });
  const action = (
    <Button disabled={edits.length === 0 || isBusy} onClick={save}>
      {t('action.save')}
    </Button>
  );

  return (
    <div className="extension-form">
      <Field label={t('searchForm.provider')} action={provider ? undefined : action}>
        <select
          className="input"
          value={provider ?? ''}
          onChange={({ target }) => change({ ...saved, provider: (target.value || null) as Provider })}
        >
          <option value="">{vendor ? t('searchForm.vendor', { provider: vendor }) : t('report.none')}</option>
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
            onChange={({ target }) => change({ url: target.value })}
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
            onChange={({ target }) => change({ key: target.value })}
          />
        </Field>
      )}
      {problem && <ProblemCard problem={problem} />}
    </div>
  );
});
