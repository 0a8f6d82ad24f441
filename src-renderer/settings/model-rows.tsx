import { ArrowUp, Plus, X } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useId, useState, type ReactElement } from 'react';
import type { ModelChoice } from '../../core/view-models/types';
import { t } from '../app/language';
import { useModels } from '../app/use-models';
import { settings } from '../app/use-view';
import { Button, IconButton } from '../controls/button';

interface InputProps {
  label: string;
  placeholder?: string;
  choice: ModelChoice | undefined;
  onChange: (choice: ModelChoice) => void;
}

/** A provider and one of its models. They are listed once the field is in use, and any name can be typed. */
export const ModelInput = observer(function ModelInput({
  label,
  placeholder,
  choice,
  onChange,
}: InputProps): ReactElement {
  const { provider, model = '' } = choice ?? {};
  const providers = settings.state?.providers ?? [];
  const names = [...new Set([...providers.map(({ name }) => name), provider ?? ''])].filter(Boolean);

  const [isInUse, setInUse] = useState(false);
  const models = useModels(
    isInUse ? providers.find(({ name }) => !provider || name === provider) : undefined,
  );
  const listId = useId();

  return (
    <>
      <select
        className="input"
        aria-label={t('routing.provider', { name: label })}
        value={provider ?? ''}
        onChange={({ target }) => onChange({ provider: target.value || undefined, model })}
      >
        <option value="">{t('routing.defaultProvider')}</option>
        {names.map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
      <input
        className="input"
        aria-label={label}
        placeholder={placeholder}
        list={listId}
        spellCheck={false}
        value={model}
        onFocus={() => setInUse(true)}
        onChange={({ target }) => onChange({ provider, model: target.value })}
      />
      <datalist id={listId}>
        {models.state?.map((name) => (
          <option key={name}>{name}</option>
        ))}
      </datalist>
    </>
  );
});

interface FallbacksProps {
  /** Whose fallbacks they are. */
  name: string;
  choices: ModelChoice[];
  onChange: (choices: ModelChoice[]) => void;
}

export const Fallbacks = observer(function Fallbacks({
  name,
  choices,
  onChange,
}: FallbacksProps): ReactElement {
  return (
    <>
      {choices.map((choice, index) => {
        const label = t('routing.fallback', { name, number: index + 1 });
        const others = choices.toSpliced(index, 1);

        return (
          <div key={index} className="model-row">
            <span>{index + 1}.</span>
            <ModelInput
              label={label}
              choice={choice}
              onChange={(changed) => onChange(choices.with(index, changed))}
            />
            <IconButton
              icon={ArrowUp}
              label={t('routing.raise', { name: label })}
              disabled={index === 0}
              onClick={() => onChange(others.toSpliced(index - 1, 0, choice))}
            />
            <IconButton
              icon={X}
              label={t('settings.remove', { name: label })}
              onClick={() => onChange(others)}
            />
          </div>
        );
      })}
      <Button look="quiet" icon={Plus} onClick={() => onChange([...choices, { model: '' }])}>
        {t('routing.addFallback')}
      </Button>
    </>
  );
});
