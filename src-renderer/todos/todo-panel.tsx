import './todos.css';
import { Check, Circle, CircleCheck, CircleDot, CircleX, History, type LucideIcon } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import type { Todo, TodoRow } from '../../core/view-models/types';
import { visibleText } from '../../resources/translations/visible-text';
import { revealCall } from '../app/actions';
import { t } from '../app/language';
import { useView } from '../app/use-view';
import { Placeholder } from '../controls/placeholder';
import { StatusIcon, toneOf } from '../controls/status-icon';

type Look = Todo['status'] | 'verified' | 'failed';

const ICONS: Record<Look, LucideIcon> = {
  pending: Circle,
  in_progress: CircleDot,
  completed: Check,
  verified: CircleCheck,
  failed: CircleX,
};

export const TodoPanel = observer(function TodoPanel({ id }: { id: string }): ReactElement {
  const view = useView('todos', id);
  const todos = view.state?.todos ?? [];
  const done = todos.filter((todo) => todo.status === 'completed').length;

  return (
    <section className="todos" aria-label={t('todos.title')}>
      <div className="panel-heading">
        <h2>{t('todos.title')}</h2>
        {todos.length > 0 && <span>{`${done}/${todos.length}`}</span>}
      </div>

      {todos.length === 0 ? (
        <Placeholder view={view} empty={t('todos.empty')} />
      ) : (
        <ol>
          {todos.map((todo, index) => {
            const look = lookOf(todo);
            const Icon = ICONS[look];
            return (
              <li key={index} className={`todo todo-${todo.status} todo-${look}`}>
                <Icon aria-label={t(`todos.${look}`)} />
                <div>
                  {todo.content}
                  {todo.evidence && <Evidence {...todo} evidence={todo.evidence} />}
                  {todo.check === 'missing' && (
                    <p className="todo-evidence tone-warn" title={t('evidence.missingHint')}>
                      {t('evidence.unverified')}
                    </p>
                  )}
                </div>
              </li>
            );
          })}
        </ol>
      )}
    </section>
  );
});

/** Only a check that passed, on the files as they are now, earns the green tick. */
function lookOf({ status, check, isStale }: TodoRow): Look {
  if (check === 'failed') return 'failed';
  return check === 'passed' && !isStale ? 'verified' : status;
}

const Evidence = observer(function Evidence(props: TodoRow & Required<Pick<Todo, 'evidence'>>): ReactElement {
  const { command, step, call, outcome, exitCode, pipeCode } = props.evidence;
  const { isStale, check } = props;
  const status = pipeCode === undefined ? outcome : 'error';
  const code = pipeCode ?? exitCode;

  if (check === 'masked') {
    return (
      <button
        type="button"
        className="todo-evidence"
        title={t('evidence.maskedHint')}
        onClick={() => revealCall({ step, call })}
      >
        <StatusIcon status="unknown" />
        <code className="truncate">{visibleText(command)}</code>
        <span className="tone-warn">{t('evidence.unverified')}</span>
      </button>
    );
  }

  return (
    <button
      type="button"
      className="todo-evidence"
      title={t(isStale ? 'evidence.staleHint' : 'evidence.hint')}
      onClick={() => revealCall({ step, call })}
    >
      {isStale ? <History className="tone-warn" /> : <StatusIcon status={status} />}
      <code className="truncate">{visibleText(command)}</code>
      <span className={isStale && status === 'ok' ? undefined : toneOf(status)}>
        {code === undefined ? t(`status.${status}`) : t('evidence.exit', { code })}
      </span>
      {isStale && <span className="tone-warn">{t('evidence.stale')}</span>}
    </button>
  );
});
