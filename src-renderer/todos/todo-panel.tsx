import './todos.css';
import { Circle, CircleCheck, CircleDot, History, type LucideIcon } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import type { Todo, TodoRow } from '../../core/view-models/types';
import { visibleText } from '../../resources/translations/visible-text';
import { revealCall } from '../app/actions';
import { t } from '../app/language';
import { useView } from '../app/use-view';
import { Placeholder } from '../controls/placeholder';
import { StatusIcon, toneOf } from '../controls/status-icon';

const ICONS: Record<Todo['status'], LucideIcon> = {
  pending: Circle,
  in_progress: CircleDot,
  completed: CircleCheck,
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
          {todos.map(({ content, status, evidence, isStale }, index) => {
            const Icon = ICONS[status];
            return (
              <li key={index} className={`todo todo-${status}`}>
                <Icon aria-label={t(`todos.${status}`)} />
                <div>
                  {content}
                  {evidence && <Evidence evidence={evidence} isStale={isStale} />}
                </div>
              </li>
            );
          })}
        </ol>
      )}
    </section>
  );
});

const Evidence = observer(function Evidence(
  props: Pick<TodoRow, 'isStale'> & Required<Pick<Todo, 'evidence'>>,
): ReactElement {
  const { command, step, call, outcome, exitCode } = props.evidence;
  const { isStale } = props;

  return (
    <button
      type="button"
      className="todo-evidence"
      title={t(isStale ? 'evidence.staleHint' : 'evidence.hint')}
      onClick={() => revealCall({ step, call })}
    >
      {isStale ? <History className="tone-warn" /> : <StatusIcon status={outcome} />}
      <code className="truncate">{visibleText(command)}</code>
      <span className={isStale && outcome === 'ok' ? undefined : toneOf(outcome)}>
        {exitCode === undefined ? t(`status.${outcome}`) : t('evidence.exit', { code: exitCode })}
      </span>
      {isStale && <span className="tone-warn">{t('evidence.stale')}</span>}
    </button>
  );
});
