import { observer } from 'mobx-react-lite';
import { useState, type ReactElement } from 'react';
import { t } from '../app/language';
import { Button } from '../controls/button';
import { Field } from '../controls/field';

interface Props {
  /** What the endpoint listed, once it has been tested. */
  models: string[] | undefined;
  model: string;
  hint: string;
  onChange: (model: string) => void;
}

/** A listed model where there is a list, and a typed name otherwise or on request. */
export const ModelField = observer(function ModelField({
  models,
  model,
  hint,
  onChange,
}: Props): ReactElement {
  const [prefersTyping, setPrefersTyping] = useState(false);
  const hasList = models !== undefined && models.length > 0;

  const toggle = hasList && (
    <Button onClick={() => setPrefersTyping(!prefersTyping)}>
      {t(prefersTyping ? 'setup.showList' : 'setup.typeName')}
    </Button>
  );
  const options = [...new Set([model, ...(models ?? [])])].filter(Boolean);

  return (
    <Field label={t('setup.model')} hint={hint} action={toggle}>
      {hasList && !prefersTyping ? (
        <select className="input" value={model} onChange={(event) => onChange(event.target.value)}>
          <option value="">{t('setup.pickModel', { count: models.length })}</option>
          {options.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      ) : (
        <input
          className="input"
          placeholder={t(models ? 'setup.noModels' : 'setup.modelHint')}
          spellCheck={false}
          value={model}
          onChange={(event) => onChange(event.target.value)}
        />
      )}
    </Field>
  );
});
