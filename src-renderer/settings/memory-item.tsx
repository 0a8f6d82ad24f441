import { ChevronRight, Trash2 } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useRef, type ReactElement } from 'react';
import type { MemoryRow } from '../../core/view-models/types';
import { offerFocus } from '../app/attention';
import { engine } from '../app/connection';
import { formatMoment, t } from '../app/language';
import { useAction } from '../app/use-action';
import { useAnswerTo } from '../app/use-answer-to';
import { Button, IconButton } from '../controls/button';
import { ProblemCard } from '../controls/callout';
import { Field } from '../controls/field';
import { Placeholder } from '../controls/placeholder';
import { dropDrafts, type DraftKey } from '../drafts/draft-store';
import { useDraft, useEdits } from '../drafts/use-draft';

const TYPES: MemoryRow['type'][] = ['user', 'feedback', 'project', 'reference'];

type Draft = MemoryRow & { body: string };

/** One memory, which opens to be read and edited. */
export const MemoryItem = observer(function MemoryItem({ memory }: { memory: MemoryRow }): ReactElement {
  const { place, name, type, description, changedAt } = memory;
  const draftKey = ['memory', place, name];
  const [isOpen, setOpen] = useDraft([...draftKey, 'open'], false);
  const { run, isBusy, problem } = useAction();
  const opener = useRef<HTMLButtonElement>(null);

  const close = (): void => {
    dropDrafts(draftKey);
    requestAnimationFrame(() => offerFocus(opener.current));
  };

  return (
    <li className="memory">
      <button
        type="button"
        ref={opener}
        className="memory-open"
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
      >
        <ChevronRight />
        <span>{description}</span>
        <small>{`${t(`memory.type.${type}`)} · ${name} · ${formatMoment(changedAt)}`}</small>
      </button>
      <IconButton
        icon={Trash2}
        label={t('memory.delete', { name })}
        disabled={isBusy}
        onClick={() =>
          run(() => engine.call('memory.delete', { place, name }).then(() => dropDrafts(draftKey)))
        }
      />

      {(isOpen || problem) && (
        <section className="memory-editor">
          {isOpen && <Editor memory={memory} draftKey={draftKey} onClose={close} />}
          {problem && <ProblemCard problem={problem} />}
        </section>
      )}
    </li>
  );
});

const Editor = observer(function Editor(props: {
  memory: MemoryRow;
  draftKey: DraftKey;
  onClose: () => void;
}): ReactElement {
  const { memory, draftKey, onClose } = props;
  const read = useAnswerTo('', () => engine.call('memory.read', { place: memory.place, name: memory.name }));
  const [draft, edit] = useEdits(draftKey, read.state ?? { ...memory, body: '' });
  // The engine refuses to save over a memory that has changed since the first edit.
  const [changedAt, setChangedAt] = useDraft<number | undefined>([...draftKey, 'basis'], undefined);
  const { run, isBusy, problem } = useAction();
  if (!read.state) return <Placeholder view={{ state: undefined, failure: read.failure }} />;

  const change = (changes: Partial<Draft>): void => {
    setChangedAt(changedAt ?? draft.changedAt);
    edit(changes);
  };
  const save = (): void =>
    run(() =>
      engine.call('memory.edit', { ...draft, changedAt: changedAt ?? draft.changedAt }).then(onClose),
    );

  return (
    <>
      <Fields draft={draft} onChange={change} />
      {problem && <ProblemCard problem={problem} />}
      <div className="form-buttons">
        <Button onClick={onClose}>{t('action.cancel')}</Button>
        <Button look="primary" disabled={isBusy} onClick={save}>
          {t('action.save')}
        </Button>
      </div>
    </>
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
