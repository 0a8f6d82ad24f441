import type { View } from '../mirror/protocol';
import type { Todo } from '../session/events';
import { liveView } from '../session/live-view';
import type { Services } from '../agent/services';

/** `isStale` is set once files have changed after its evidence. */
export type TodoRow = Todo & { isStale?: boolean };

const CHANGES_TODOS = ['todos.set', 'files.changed', 'files.moved', 'session.rewound', 'rewind.undone'];

/** The key is the session's id. */
export async function todosView({ sessions }: Services, id: string): Promise<View<{ todos: TodoRow[] }>> {
  const { state, log } = await sessions.get(id);
  const rowOf = (todo: Todo): TodoRow =>
    todo.evidence ? { ...todo, isStale: state.filesChangedAt > todo.evidence.seq } : todo;

  return liveView(
    () => ({ todos: state.todos.map(rowOf) }),
    (refresh) => log.subscribe(({ type }) => CHANGES_TODOS.includes(type) && refresh()),
  );
}
