import { observer } from 'mobx-react-lite';
import { useId, type ReactElement } from 'react';
import type { FormField, FormValue } from '../../core/view-models/types';
import type { Phrase } from '../../resources/translations';
import { boundsOf } from '../../resources/translations/question-wording';
import { visibleLine } from '../../resources/translations/visible-text';
import { say, t } from '../app/language';
import { isKey } from '../controls/field';

const INPUT_TYPES: Partial<Record<FormField['kind'], string>> = {
  date: 'date',
  'date-time': 'datetime-local',
};
const KEYBOARDS: Partial<Record<FormField['kind'], 'email' | 'url'>> = { email: 'email', uri: 'url' };

interface Props {
  field: FormField;
  value: FormValue | undefined;
  fault: Phrase | undefined;
  onChange: (value: FormValue) => void;
  onEnter: () => void;
}

/** One field of a server's form. */
export const FormControl = observer(function FormControl({
  field,
  value,
  fault,
  onChange,
  onEnter,
}: Props): ReactElement {
  const { kind, isRequired, choices = [] } = field;
  const id = useId();
  const hint = [visibleLine(field.description ?? ''), boundsOf(field).map(say).join(' ')]
    .filter(Boolean)
    .join(' · ');
  const common = {
    id,
    'aria-describedby': `${id}-notes`,
    'aria-invalid': fault !== undefined,
    'aria-required': isRequired,
  };
  const className = fault ? 'field is-invalid' : 'field';

  const title = (
    <>
      {visibleLine(field.title)}
      {isRequired && kind !== 'boolean' && (
        <span className="field-mark" aria-hidden>
          {t('form.isRequired')}
        </span>
      )}
    </>
  );
  const notes = (
    <small id={`${id}-notes`}>
      {fault && (
        <span className="tone-bad" role="alert">
          {say(fault)}
        </span>
      )}
      {hint}
    </small>
  );

  if (kind === 'boolean') {
    return (
      <div className={className}>
        <label className="field-tick">
          <input
            {...common}
            type="checkbox"
            checked={value === true}
            onChange={({ target }) => onChange(target.checked)}
          />
          {title}
        </label>
        {notes}
      </div>
    );
  }

  if (kind === 'several') {
    const chosen = Array.isArray(value) ? value : [];
    return (
      <fieldset className={className} aria-describedby={`${id}-notes`}>
        <legend>{title}</legend>
        <div className="field-ticks">
          {choices.map((choice, index) => (
            <label key={index} className="field-tick">
              <input
                type="checkbox"
                checked={chosen.includes(choice.value)}
                onChange={({ target }) =>
                  onChange(
                    target.checked
                      ? [...chosen, choice.value]
                      : chosen.filter((each) => each !== choice.value),
                  )
                }
              />
              {visibleLine(choice.label)}
            </label>
          ))}
        </div>
        {notes}
      </fieldset>
    );
  }

  const text = String(value ?? '');
  return (
    <div className={className}>
      <label htmlFor={id}>{title}</label>
      {kind === 'one' ? (
        <select {...common} className="input" value={text} onChange={({ target }) => onChange(target.value)}>
          <option value="">{t('form.choose')}</option>
          {choices.map((choice, index) => (
            <option key={index} value={choice.value}>
              {visibleLine(choice.label)}
            </option>
          ))}
        </select>
      ) : (
        <input
          {...common}
          className="input"
          name={field.name}
          type={field.isSecret ? 'password' : INPUT_TYPES[kind]}
          inputMode={KEYBOARDS[kind]}
          autoComplete="off"
          value={kind === 'date-time' ? localTime(text) : text}
          onChange={({ target }) => onChange(target.value)}
          onKeyDown={(event) => isKey(event, 'Enter') && onEnter()}
        />
      )}
      {notes}
    </div>
  );
});

/** A default names its zone, and the control takes none. */
function localTime(text: string): string {
  const date = new Date(text);
  if (!/(Z|[-+]\d\d:\d\d)$/i.test(text) || Number.isNaN(date.getTime())) return text;
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}
