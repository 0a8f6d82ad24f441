import { Plus, X } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useState, type ReactElement } from 'react';
import type { Field } from '../../../../core/view-models/types';
import { t } from '../../../app/language';
import { Button, IconButton } from '../../../controls/button';
import { textFor, valueFrom } from './value-text';

const MAX_ROWS = 14;

interface Props {
  id: string;
  label: string;
  field: Field;
  value: unknown;
  isInvalid?: boolean;
  onChange: (value: unknown) => void;
}

/** The control for a value, chosen by its field alone. */
export const ValueControl = observer(function ValueControl(props: Props): ReactElement {
  const { id, field, value, isInvalid, onChange } = props;
  if (field.control === 'words' && (value === undefined || Array.isArray(value))) return <Words {...props} />;
  if (!field.choices && field.type !== 'boolean') return <TypedText {...props} />;

  const chosen = textFor(value ?? field.fallback, field.type);
  const offered = field.choices ?? ['true', 'false'];
  const choices = new Set([...(field.fallback === undefined ? [''] : []), ...offered, chosen]);
  const nameOf = (choice: string): string => {
    if (choice === '') return t('editor.notSet');
    return !field.choices && (choice === 'true' || choice === 'false') ? t(`editor.${choice}`) : choice;
  };

  return (
    <select
      id={id}
      className="input"
      aria-invalid={isInvalid}
      value={chosen}
      onChange={({ target }) => onChange(valueFrom(target.value, field.type))}
    >
      {[...choices].map((choice) => (
        <option key={choice} value={choice}>
          {nameOf(choice)}
        </option>
      ))}
    </select>
  );
});

function TypedText({ id, field, value, isInvalid, onChange }: Props): ReactElement {
  const { type, control, fallback } = field;
  // What was typed stands for as long as it means the value, so that `1.` or a space in JSON is not tidied away.
  const [typed, setTyped] = useState('');
  const text =
    JSON.stringify(valueFrom(typed, type)) === JSON.stringify(value) ? typed : textFor(value, type);

  const isCode = control === 'code' || type === 'list' || type === 'object';
  const example = { list: '["a", "b"]', object: '{"name": "value"}' }[type as string];

  return (
    <textarea
      id={id}
      className={isCode ? 'input mono' : 'input'}
      rows={rowsFor(text, control ? 4 : 1)}
      spellCheck={control === 'lines'}
      aria-invalid={isInvalid}
      placeholder={fallback === undefined ? example : textFor(fallback, type)}
      value={text}
      onChange={({ target }) => {
        setTyped(target.value);
        onChange(valueFrom(target.value, type));
      }}
    />
  );
}

/** A box for each, because an argument can hold spaces and line breaks. */
const Words = observer(function Words({ id, label, value, onChange }: Props): ReactElement {
  const words: unknown[] = Array.isArray(value) ? value : [];
  const [added, setAdded] = useState<number>();

  const add = (): void => {
    setAdded(words.length);
    onChange([...words, '']);
  };

  return (
    <fieldset id={id} className="flow-rows" aria-label={label}>
      {words.map((word, index) => (
        <div key={index}>
          <textarea
            className="input mono"
            rows={rowsFor(textFor(word, 'text'), 1)}
            spellCheck={false}
            aria-label={`${label} ${index + 1}`}
            // oxlint-disable-next-line jsx-a11y/no-autofocus -- the user has just asked for this box
            autoFocus={index === added}
            value={textFor(word, 'text')}
            onChange={({ target }) => onChange(words.with(index, target.value))}
          />
          <IconButton
            icon={X}
            label={`${t('action.remove')}: ${label} ${index + 1}`}
            onClick={() => onChange(words.length > 1 ? words.toSpliced(index, 1) : undefined)}
          />
        </div>
      ))}
      <Button look="quiet" icon={Plus} onClick={add}>
        {t('editor.add')}
      </Button>
    </fieldset>
  );
});

/** A guess, for browsers that cannot size a box to its text. */
export function rowsFor(text: string, least: number): number {
  const rows = text.split('\n').reduce((sum, line) => sum + Math.max(1, Math.ceil(line.length / 34)), 0);
  return Math.min(MAX_ROWS, Math.max(least, rows));
}
