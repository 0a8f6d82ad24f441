import type { View } from '../mirror/protocol';
import type { Todo } from '../session/events';
import { liveView } from '../session/live-view';
import { checkOf, type TodoCheck } from '../session/todo-check';
import type { Services } from '../agent/services';

/** `isStale` is set once files have changed after its evidence. */
export type TodoRow = Todo & { check?: TodoCheck; isStale?: boolean };

const CHANGES_TODOS = [
  'todos.set',
  'files.changed',
  'files.moved',
  'user.edited',
  'session.rewound',
  'rewind.undone',
];

/** The key is the session's id. */
export async function todosView({ sessions }: Services, id: string): Promise<View<{ todos: TodoRow[] }>> {
  const { state, log } = await sessions.get(id);
  const rowOf = (todo: Todo): TodoRow => ({
    ...todo,
    check: checkOf(todo),
    isStale: todo.evidence && state.filesChangedAt > todo.evidence.seq,
  });

  return liveView(
    () => ({ todos: state.todos.map(rowOf) }),
    (refresh) => log.subscribe(({ type }) => CHANGES_TODOS.includes(type) && refresh()),
  );
}
