import './todos.css';
import { Circle, CircleCheck, CircleDot, type LucideIcon } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import type { Todo } from '../../core/view-models/types';
import { t } from '../app/language';
import { useView } from '../app/use-view';
import { Placeholder } from '../controls/placeholder';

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
          {todos.map(({ content, status }, index) => {
            const Icon = ICONS[status];
            return (
              <li key={index} className={`todo todo-${status}`}>
                <Icon aria-label={t(`todos.${status}`)} />
                {content}
              </li>
            );
          })}
        </ol>
      )}
    </section>
  );
});
