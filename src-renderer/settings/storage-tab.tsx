import './storage.css';
import { FolderOpen } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useEffect, useRef, useState, type FormEvent, type ReactElement, type ReactNode } from 'react';
import type { StoragePage, TrashKind, UsageKind } from '../../core/view-models/types';
import { phrase, type Phrase } from '../../resources/translations';
import { engine, machine } from '../app/connection';
import { formatBytes, say, t } from '../app/language';
import { useAction } from '../app/use-action';
import { useView } from '../app/use-view';
import { Button, IconButton } from '../controls/button';
import { Callout, ProblemCard } from '../controls/callout';
import { Field } from '../controls/field';
import { Placeholder } from '../controls/placeholder';
import { useDraft } from '../drafts/use-draft';

const GIGABYTE = 1024 ** 3;
const PLAIN_KINDS = ['sessions', 'worktrees', 'copies', 'caches', 'other'] as const;
const TRASH_KINDS: TrashKind[] = ['sessions', 'memories', 'workflows', 'files', 'other'];

export const StorageTab = observer(function StorageTab(): ReactElement {
  const view = useView('storage', '');
  if (view.failure) return <Placeholder view={view} />;
  if (!view.state) return <p className="muted placeholder-late">{t('storage.measuring')}</p>;

  const { home, bytes, budget, isPartial } = view.state;
  const total = Object.values(bytes).reduce((sum, each) => sum + each, 0);

  return (
    <>
      <p className="muted storage-total">{t('storage.total', { size: formatBytes(total), path: home })}</p>
      {isPartial && <Callout tone="info" text={t('storage.partial')} />}

      <ul className="settings-list storage-list" aria-label={t('settings.storage')}>
        <HistoryRow page={view.state} />
        <TrashRow page={view.state} />
        {PLAIN_KINDS.map((kind) => (
          <Row key={kind} kind={kind} hint={t(`storage.${kind}.hint`)} size={formatBytes(bytes[kind])} />
        ))}
      </ul>
      {budget !== null && <BudgetForm budget={budget} />}
    </>
  );
});

const Row = observer(function Row(props: {
  kind: UsageKind;
  hint: string;
  size: string;
  actions?: ReactNode;
  children?: ReactNode;
}): ReactElement {
  return (
    <li>
      <div>
        <span className="settings-name">{t(`storage.${props.kind}`)}</span>
        <small>{props.hint}</small>
      </div>
      {props.actions}
      <span className="storage-size">{props.size}</span>
      {props.children}
    </li>
  );
});

const HistoryRow = observer(function HistoryRow({ page }: { page: StoragePage }): ReactElement {
  const { ask, isBusy, feedback } = useConfirmed();
  const { bytes, budget } = page;
  const size = formatBytes(bytes.history);

  const askToClear = (): void =>
    ask({
      text: t('storage.clear.confirm'),
      label: t('storage.clear'),
      work: () => engine.call('storage.clearHistory', {}).then(() => phrase('storage.clear.done')),
    });

  return (
    <Row
      kind="history"
      hint={t('storage.history.hint')}
      size={budget === null ? size : t('storage.ofBudget', { size, budget: formatBytes(budget) })}
      actions={
        <Button disabled={isBusy || bytes.history === 0} onClick={askToClear}>
          {t('storage.clear.ask')}
        </Button>
      }
    >
      {budget !== null && <progress aria-label={t('storage.history')} value={bytes.history} max={budget} />}
      {feedback}
    </Row>
  );
});

const TrashRow = observer(function TrashRow({ page }: { page: StoragePage }): ReactElement {
  const { ask, run, isBusy, feedback } = useConfirmed();
  const size = formatBytes(page.bytes.trash);
  const stamps = page.trash.map(({ stamp }) => stamp);

  const items = TRASH_KINDS.flatMap((kind) => {
    const count = page.trash.filter((item) => item.kind === kind).length;
    return count > 0 ? t(`storage.count.${kind}`, { count }) : [];
  }).join(t('storage.count.separator'));

  const empty = async (): Promise<Phrase> => {
    const { kept } = await engine.call('storage.emptyTrash', { stamps });
    return kept > 0 ? phrase('storage.empty.kept', { count: kept }) : phrase('storage.empty.done');
  };
  const askToEmpty = (): void =>
    ask({ text: t('storage.empty.confirm', { items, size }), label: t('storage.empty'), work: empty });

  const actions = (
    <>
      {items && window.cairnPort && !machine && (
        <IconButton
          icon={FolderOpen}
          label={t('storage.showTrash')}
          disabled={isBusy}
          onClick={() => run(() => engine.call('storage.showTrash', {}))}
        />
      )}
      <Button disabled={isBusy || !items} onClick={askToEmpty}>
        {t('storage.empty.ask')}
      </Button>
    </>
  );

  return (
    <Row kind="trash" hint={items || t('storage.trash.none')} size={size} actions={actions}>
      {feedback}
    </Row>
  );
});

const BudgetForm = observer(function BudgetForm({ budget }: { budget: number }): ReactElement {
  const { ask, run, dismiss, isBusy, feedback } = useConfirmed();
  const [typed, setTyped, clear] = useDraft<string | undefined>(['storage', 'budget'], undefined);
  const text = typed ?? String(Number((budget / GIGABYTE).toPrecision(6)));

  const type = (value: string): void => {
    setTyped(value);
    dismiss();
  };

  const save = async (mayExpire: boolean): Promise<Phrase | void> => {
    // What is no number goes as 0, so that the engine says what it takes.
    const gigabytes = Number.isFinite(Number(text)) ? Number(text) : 0;
    const { isSaved } = await engine.call('storage.setBudget', { gigabytes, mayExpire });

    if (!isSaved) {
      const question = t('storage.budget.confirm', { budget: `${gigabytes} GB` });
      return ask({ text: question, label: t('storage.budget.lower'), work: () => save(true) });
    }
    clear();
    return phrase('storage.budget.done');
  };

  const submit = (event: FormEvent): void => {
    event.preventDefault();
    if (!isBusy) run(() => save(false));
  };

  return (
    <form className="storage-budget" onSubmit={submit}>
      <Field
        label={t('storage.budget')}
        hint={t('storage.budget.hint')}
        action={<Button type="submit">{t('action.save')}</Button>}
      >
        <input
          className="input"
          inputMode="decimal"
          readOnly={isBusy}
          value={text}
          onChange={({ target }) => type(target.value)}
        />
      </Field>
      {feedback}
    </form>
  );
});

/** It gives what to say once it is done. */
type Work = () => Promise<Phrase | void>;

/** What it says and what it does are fixed when it is asked, whatever is measured afterwards. */
interface Question {
  text: string;
  label: string;
  work: Work;
}

interface Confirmed {
  ask: (question: Question) => void;
  run: (work: Work) => void;
  dismiss: () => void;
  isBusy: boolean;
  /** The question, the progress, the outcome or the failure. */
  feedback: ReactElement;
}

function useConfirmed(): Confirmed {
  const action = useAction();
  const [question, setQuestion] = useState<Question>();
  const [outcome, setOutcome] = useState<Phrase>();
  const asker = useRef<HTMLElement | null>(null);

  const dismiss = (): void => {
    setQuestion(undefined);
    setOutcome(undefined);
    action.clear();
  };
  const ask = (asked: Question): void => {
    dismiss();
    asker.current = document.activeElement as HTMLElement | null;
    setQuestion(asked);
  };
  const run = (work: Work): void => {
    dismiss();
    action.run(() => work().then((said) => setOutcome(said ?? undefined)));
  };
  const answer = (work?: Work): void => {
    asker.current?.focus();
    if (work) run(work);
    else dismiss();
  };

  // The form is at the foot of the page, where what it has to say may be out of sight.
  const status = useRef<HTMLOutputElement>(null);
  useEffect(() => {
    if (question ?? action.problem) status.current?.scrollIntoView({ block: 'nearest' });
  }, [question, action.problem]);

  const feedback = (
    <>
      {question && (
        <Callout tone="warn" text={question.text}>
          {/* oxlint-disable-next-line jsx-a11y/no-autofocus -- the user has just asked, and Enter must not delete */}
          <Button autoFocus onClick={() => answer()}>
            {t('action.cancel')}
          </Button>
          <Button className="tone-bad" onClick={() => answer(question.work)}>
            {question.label}
          </Button>
        </Callout>
      )}
      {action.problem && <ProblemCard problem={action.problem} />}
      <output ref={status}>{action.isBusy ? t('storage.working') : outcome && say(outcome)}</output>
    </>
  );
  return { ask, run, dismiss, isBusy: action.isBusy, feedback };
}
