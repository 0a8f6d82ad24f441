import { ChevronRight, Trash2 } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useRef, useState, type ReactElement } from 'react';
import type { MemoryRow } from '../../core/view-models/types';
import { engine } from '../app/connection';
import { formatMoment, t } from '../app/language';
import { useAction } from '../app/use-action';
import { Button, IconButton } from '../controls/button';
import { ProblemCard } from '../controls/callout';
import { Field } from '../controls/field';

const TYPES: MemoryRow['type'][] = ['user', 'feedback', 'project', 'reference'];

type Draft = MemoryRow & { body: string };

/** One memory, which opens to be read and edited. */
export const MemoryItem = observer(function MemoryItem({ memory }: { memory: MemoryRow }): ReactElement {
  const { place, name, type, description, changedAt } = memory;
  const [draft, setDraft] = useState<Draft>();
  const { run, isBusy, problem, clear } = useAction();
  const opener = useRef<HTMLButtonElement>(null);

  const open = (): void => run(() => engine.call('memory.read', { place, name }).then(setDraft));
  const close = (): void => {
    clear();
    setDraft(undefined);
    opener.current?.focus();
  };

  return (
    <li className="memory">
      <button
        type="button"
        ref={opener}
        className="memory-open"
        aria-expanded={Boolean(draft)}
        onClick={draft ? close : open}
      >
        <ChevronRight />
        <span>{description}</span>
        <small>{`${t(`memory.type.${type}`)} · ${name} · ${formatMoment(changedAt)}`}</small>
      </button>
      <IconButton
        icon={Trash2}
        label={t('memory.delete', { name })}
        disabled={isBusy}
        onClick={() => run(() => engine.call('memory.delete', { place, name }))}
      />

      {(draft ?? problem) && (
        <section className="memory-editor">
          {draft && <Fields draft={draft} onChange={(changes) => setDraft({ ...draft, ...changes })} />}
          {problem && <ProblemCard problem={problem} />}
          {draft && (
            <div className="form-buttons">
              <Button onClick={close}>{t('action.cancel')}</Button>
              <Button
                look="primary"
                disabled={isBusy}
                onClick={() => run(() => engine.call('memory.edit', draft).then(close))}
              >
                {t('action.save')}
              </Button>
            </div>
          )}
        </section>
      )}
    </li>
  );
});

const Fields = observer(function Fields(props: {
  draft: Draft;
  onChange: (changes: Partial<Draft>) => void;
}): ReactElement {
  const { draft, onChange } = props;

  return (
    <>
      <div className="field-pair is-lopsided">
        <Field label={t('memory.type')}>
          <select
            className="input"
            value={draft.type}
            onChange={({ target }) => onChange({ type: target.value as Draft['type'] })}
          >
            {TYPES.map((type) => (
              <option key={type} value={type}>
                {t(`memory.type.${type}`)}
              </option>
            ))}
          </select>
        </Field>
        <Field label={t('memory.description')}>
          <input
            className="input"
            value={draft.description}
            onChange={({ target }) => onChange({ description: target.value })}
          />
        </Field>
      </div>
      <Field label={t('memory.body')}>
        <textarea
          className="input"
          value={draft.body}
          onChange={({ target }) => onChange({ body: target.value })}
        />
      </Field>
    </>
  );
});
