import './price-form.css';
import { observer } from 'mobx-react-lite';
import { useState, type ReactElement, type SyntheticEvent } from 'react';
import type { Phrase } from '../../resources/translations';
import { engine } from '../app/connection';
import { say, t } from '../app/language';
import { useAction } from '../app/use-action';
import { Button } from '../controls/button';
import { Callout } from '../controls/callout';
import { Field } from '../controls/field';
import { useEdits } from '../drafts/use-draft';

const PARTS = ['input', 'output', 'cacheRead'] as const;

interface Props {
  /** The refusal that names the model and its provider. */
  message: Phrase;
  /** What follows once the price is saved. */
  next?: { label: string; run: () => void };
}

export function needsPrice(message: Phrase | undefined): message is Phrase {
  return message?.key === 'model.noPrice';
}

/** Asks for the price that a spending limit needs. */
export const PriceForm = observer(function PriceForm({ message, next }: Props): ReactElement {
  const [model, provider] = [String(message.values?.model), String(message.values?.provider)];
  const [typed, change, clear] = useEdits(['price', provider, model], {
    input: '',
    output: '',
    cacheRead: '',
  });
  const [savedFor, setSavedFor] = useState<string>();
  const action = useAction();

  const save = (event: SyntheticEvent): void => {
    event.preventDefault();
    const cacheRead = typed.cacheRead === '' ? undefined : Number(typed.cacheRead);
    const price = { input: Number(typed.input), output: Number(typed.output), cacheRead };

    action.run(async () => {
      await engine.call('price.save', { provider, model, price });
      clear();
      if (next) next.run();
      else setSavedFor(model);
    });
  };

  if (savedFor === model) return <Callout tone="info" text={t('price.saved', { model })} />;
  return (
    <form className="price-form" onSubmit={save}>
      <p role="alert">{t('price.ask', { model })}</p>
      <div className="price-fields">
        {PARTS.map((part) => (
          <Field key={part} label={t(`price.${part}`)}>
            <input
              className="input"
              type="number"
              min={0}
              step="any"
              required={part !== 'cacheRead'}
              value={typed[part]}
              onChange={({ target }) => change({ [part]: target.value })}
            />
          </Field>
        ))}
        <Button look="primary" type="submit" disabled={action.isBusy}>
          {next?.label ?? t('action.save')}
        </Button>
      </div>
      {action.problem && <Callout tone="bad" text={say(action.problem.message)} />}
    </form>
  );
});
