import { observer } from 'mobx-react-lite';
import { useEffect, useState, type ReactElement } from 'react';
import type { Problem, ProviderUses, Settings } from '../../core/view-models/types';
import { engine } from '../app/connection';
import { t } from '../app/language';
import { problemOf, useAction } from '../app/use-action';
import { useModels } from '../app/use-models';
import { Button } from '../controls/button';
import { ProblemCard } from '../controls/callout';
import { Field } from '../controls/field';
import { ModelField } from './model-field';

interface Props {
  settings: Settings;
  name: string;
  onClose: () => void;
}

/** Says what uses a provider before it goes, and has the user choose the default that follows it. */
export const ProviderRemoval = observer(function ProviderRemoval({
  settings,
  name,
  onClose,
}: Props): ReactElement {
  const [found, setFound] = useState<{ uses?: ProviderUses; problem?: Problem }>({});
  useEffect(() => {
    engine.call('provider.uses', { name }).then(
      (uses) => setFound({ uses }),
      (error: unknown) => setFound({ problem: problemOf(error) }),
    );
  }, [name]);

  const [first, ...others] = settings.providers;
  const candidates = first?.name === name ? others : [];
  const [chosen, setChosen] = useState<{ provider?: string; model?: string }>({});
  const next = candidates.find((each) => each.name === chosen.provider) ?? candidates[0];
  const models = useModels(next).state;
  const model = chosen.model ?? (models?.length === 1 ? models[0] : undefined) ?? '';

  const action = useAction();
  const successor = next && { provider: next.name, model };
  const remove = (): void =>
    action.run(() => engine.call('provider.remove', { name, successor }).then(onClose));

  const { routes = [], schedules = [], sessions = 0 } = found.uses ?? {};
  const question = t('settings.confirmRemove', { name });
  const problem = action.problem ?? found.problem;

  return (
    <section className="provider-removal" aria-label={question}>
      <strong>{question}</strong>
      {routes.length > 0 && <p>{t('settings.usedByRoutes', { names: routes.join(', ') })}</p>}
      {schedules.length > 0 && (
        <p>{t('settings.usedBySchedules', { count: schedules.length, names: schedules.join(', ') })}</p>
      )}
      {sessions > 0 && <p>{t('settings.usedBySessions', { count: sessions })}</p>}

      {next && (
        <div className="field-pair is-lopsided">
          <Field label={t('settings.nextDefault')}>
            <select
              className="input"
              value={next.name}
              onChange={({ target }) => setChosen({ provider: target.value })}
            >
              {candidates.map((each) => (
                <option key={each.name} value={each.name}>
                  {each.name}
                </option>
              ))}
            </select>
          </Field>
          <ModelField
            models={models ?? []}
            model={model}
            hint=""
            onChange={(typed) => setChosen({ ...chosen, model: typed })}
          />
        </div>
      )}

      {problem && <ProblemCard problem={problem} />}
      <div className="form-buttons">
        <Button onClick={onClose}>{t('action.cancel')}</Button>
        <Button disabled={!found.uses || action.isBusy || (next && !model.trim())} onClick={remove}>
          {t('action.remove')}
        </Button>
      </div>
    </section>
  );
});
