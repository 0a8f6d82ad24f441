import './todos.css';
import {
  Check,
  ChevronDown,
  ChevronUp,
  Circle,
  CircleCheck,
  CircleDot,
  CircleX,
  type LucideIcon,
} from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useState, type ReactElement } from 'react';
import type { Todo, TodoRow } from '../../core/view-models/types';
import { ui } from '../app/client-state';
import { t } from '../app/language';
import { useView } from '../app/use-view';
import { NEEDS_ROOM } from '../workbench/workbench-state';
import { Evidence } from './evidence';

type Look = Todo['status'] | 'verified' | 'failed';

const ICONS: Record<Look, LucideIcon> = {
  pending: Circle,
  in_progress: CircleDot,
  completed: Check,
  verified: CircleCheck,
  failed: CircleX,
};

export const TodoPanel = observer(function TodoPanel({ id }: { id: string }): ReactElement | null {
  const todos = useView('todos', id).state?.todos ?? [];
  const [choice, setChoice] = useState<boolean>();
  if (todos.length === 0) return null;

  // It folds to one line above a pane that needs the height.
  const isOpen = choice ?? !NEEDS_ROOM.includes(ui.pane);
  const done = todos.filter((todo) => todo.status === 'completed').length;
  const current = todos.find((todo) => todo.status === 'in_progress');

  return (
    <section className="todos" aria-label={t('todos.title')}>
      <h2>
        <button className="panel-heading" aria-expanded={isOpen} onClick={() => setChoice(!isOpen)}>
          {t('todos.title')}
          <span>{`${done}/${todos.length}`}</span>
          <span className="truncate todos-current">{!isOpen && current?.content}</span>
          {isOpen ? <ChevronUp /> : <ChevronDown />}
        </button>
      </h2>

      {isOpen && (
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
