import './routing.css';
import { Check } from 'lucide-react';
import { toJS } from 'mobx';
import { observer } from 'mobx-react-lite';
import { useState, type ReactElement, type SyntheticEvent } from 'react';
import type { ModelChoice, Routing, Settings } from '../../core/view-models/types';
import { engine } from '../app/connection';
import { t } from '../app/language';
import { useAction } from '../app/use-action';
import { Button } from '../controls/button';
import { ProblemCard } from '../controls/callout';
import { Field } from '../controls/field';
import { editsBetween, editsIn, withEdits, type Edit } from '../drafts/edits';
import { useDraft, useEdits } from '../drafts/use-draft';
import { Fallbacks, ModelInput } from './model-rows';

const SCENARIOS = ['vision', 'longContext', 'small', 'subagent'] as const;
const TIERS = ['simple', 'medium', 'complex', 'reasoning'] as const;

export const RoutingTab = observer(function RoutingTab({ settings }: { settings: Settings }): ReactElement {
  const [routing, edit, clear, edits] = useEdits(['routing'], toJS(settings.routing));
  const [wasSaved, setSaved] = useState(false);
  const isSaved = wasSaved && edits.length === 0;

  // Each changed list as the user found it. By that the engine tells an item that was removed from one added by hand since.
  const [found, setFound, clearFound] = useDraft<Edit[]>(['routing', 'found'], []);
  const isEdited = ({ field, part }: Edit): boolean =>
    edits.some((each) => each.field === field && each.part === part);
  const lists = editsIn(found).filter(isEdited);
  const action = useAction();
  const { tokenSaver, breaker } = routing;

  const change = (changes: Partial<Routing>): void => {
    const before = editsBetween({ ...routing, ...changes }, routing);
    setFound([...lists, ...before.filter((each) => Array.isArray(each.value) && !isEdited(each))]);
    edit(changes);
    setSaved(false);
  };
  const save = (event: SyntheticEvent): void => {
    event.preventDefault();
    action.run(async () => {
      const opened = withEdits(toJS(settings.routing), lists);
      await engine.call('routing.save', { opened, edited: withoutBlanks(routing) });
      clear();
      clearFound();
      setSaved(true);
    });
  };

  const breakerField = (key: keyof Routing['breaker'], label: string): ReactElement => (
    <Field label={label}>
      <input
        className="input"
        type="number"
        required
        min={1}
        value={breaker[key] || ''}
        onChange={({ target }) => change({ breaker: { ...breaker, [key]: target.valueAsNumber } })}
      />
    </Field>
  );

  return (
    <form className="routing" onSubmit={save}>
      <fieldset>
        <legend>{[t('routing.default'), settings.model].filter(Boolean).join(': ')}</legend>
        <small>{t('routing.default.hint')}</small>
        <Fallbacks
          name={t('routing.default')}
          choices={routing.fallbacks}
          onChange={(fallbacks) => change({ fallbacks })}
        />
      </fieldset>

      {SCENARIOS.map((name) => (
        <fieldset key={name}>
          <legend>{t(`routing.${name}`)}</legend>
          <small>{t(`routing.${name}.hint`)}</small>
          <div className="model-row">
            <ModelInput
              label={t(`routing.${name}`)}
              placeholder={t('routing.sameModel')}
              choice={routing[name].model}
              onChange={(model) => change({ [name]: { ...routing[name], model } })}
            />
          </div>
          {routing[name].model?.model && (
            <Fallbacks
              name={t(`routing.${name}`)}
              choices={routing[name].fallbacks}
              onChange={(fallbacks) => change({ [name]: { ...routing[name], fallbacks } })}
            />
          )}
        </fieldset>
      ))}

      <fieldset>
        <label className="routing-switch">
          <input
            type="checkbox"
            checked={tokenSaver.enabled}
            onChange={({ target }) => change({ tokenSaver: { ...tokenSaver, enabled: target.checked } })}
          />
          {t('routing.saver')}
        </label>
        <small>{t('routing.saver.hint')}</small>
        {(tokenSaver.enabled ? TIERS : []).map((tier) => (
          <div key={tier} className="model-row is-tier">
            <span>{t(`routing.${tier}`)}</span>
            <ModelInput
              label={t(`routing.${tier}`)}
              placeholder={t('routing.sameModel')}
              choice={tokenSaver[tier]}
              onChange={(model) => change({ tokenSaver: { ...tokenSaver, [tier]: model } })}
            />
          </div>
        ))}
      </fieldset>

      <div className="field-pair">
        {breakerField('failures', t('routing.failures'))}
        {breakerField('restSeconds', t('routing.rest'))}
      </div>

      <Field label={t('routing.hook')} hint={t('routing.hook.hint')}>
        <input
          className="input mono"
          spellCheck={false}
          value={routing.hook ?? ''}
          onChange={({ target }) => change({ hook: target.value.trimStart() || undefined })}
        />
      </Field>

      {action.problem && <ProblemCard problem={action.problem} />}
      <div className="form-buttons">
        {edits.length > 0 && <Button onClick={clear}>{t('action.cancel')}</Button>}
        <Button
          look="primary"
          type="submit"
          icon={isSaved ? Check : undefined}
          disabled={action.isBusy || isSaved}
        >
          {t(isSaved ? 'routing.saved' : 'action.save')}
        </Button>
      </div>
    </form>
  );
});

/** A row with no model's name in it means none. */
function withoutBlanks(routing: Routing): Routing {
  const isBlank = (value: unknown): boolean => (value as Partial<ModelChoice> | undefined)?.model === '';
  const trimmed = (key: string, value: unknown): unknown =>
    key === 'model' && typeof value === 'string' ? value.trim() : value;

  return JSON.parse(JSON.stringify(routing, trimmed), (_, value: unknown) => {
    if (Array.isArray(value)) return value.filter(Boolean);
    return isBlank(value) ? undefined : value;
  });
}
