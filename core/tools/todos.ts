import { z } from 'zod';
import { phrase } from '../../resources/translations';
import { todoSchema, type Todo } from '../session/event-parts';
import { checkOf, type TodoCheck } from '../session/todo-check';
import { oneLine } from '../workspace/bounded-text';
import { evidenceFor, runsOf, type Run } from './todo-evidence';
import { defineTool, ToolError, type Tool, type ToolContext, type ToolResult } from './tool';

const MAX_TODOS = 200;
const MAX_RUNS_NAMED = 5;

const MARKS: Record<Todo['status'], string> = { pending: '[ ]', in_progress: '[~]', completed: '[x]' };

const CHECKS: Record<TodoCheck, string> = {
  passed: 'verified',
  failed: 'its check did not pass',
  masked: 'not verified: that line ends well even if the check fails, so run the check by itself',
  missing: 'not verified: no such command has finished in this session',
};

const givenSchema = todoSchema
  .omit({ evidence: true, isCheckMissing: true })
  .extend({ verified_by: z.string().trim().optional().describe('Command you ran, or its call id') });
type Given = z.infer<typeof givenSchema>;

export const todoTools: Tool[] = [
  defineTool({
    name: 'todo_set',
    description: 'Replace the todo list that the user sees.',
    schema: z.object({ todos: z.array(givenSchema) }),
    isListed: true,
    label: phrase('tool.todo_set'),
    subject: ({ todos }) => todos.find((todo) => todo.status === 'in_progress')?.content ?? '',
    effects: () => ({}),
    run: ({ todos }, context) => setTodos(todos, context),
  }),

  defineTool({
    name: 'todo_add',
    description: 'Add one item to the end of the todo list.',
    schema: givenSchema.extend({ status: todoSchema.shape.status.default('pending') }),
    label: phrase('tool.todo_add'),
    subject: ({ content }) => content,
    effects: () => ({}),
    run: (todo, context) => setTodos([...context.session.state.todos, todo], context),
  }),

  defineTool({
    name: 'todo_list',
    description: 'Show the todo list.',
    schema: z.object({}),
    isParallel: true,
    label: phrase('tool.todo_list'),
    effects: () => ({}),
    run: (_, { session }) => describe(session.state.todos),
  }),
];

async function setTodos(given: Given[], { session, ids }: ToolContext): Promise<ToolResult> {
  if (given.length > MAX_TODOS)
    throw new ToolError(`The list holds at most ${MAX_TODOS} items. Merge or drop some.`);

  const isChecked = ({ status, verified_by }: Given): boolean =>
    status === 'completed' && Boolean(verified_by);
  const runs = given.some(isChecked) ? await runsOf(session) : [];

  const todos: Todo[] = [];
  for (const { content, status, verified_by: pointer } of given) {
    if (status !== 'completed') todos.push({ content, status });
    else if (pointer) {
      const evidence = await evidenceFor(pointer, runs);
      todos.push({ content, status, ...(evidence ? { evidence } : { isCheckMissing: true }) });
    } else {
      // The list is sent whole each time, and an item need not name its command again.
      todos.push({ ...session.state.todos.find((todo) => todo.content === content), content, status });
    }
  }
  session.log.append({ type: 'todos.set', ...ids, todos });

  const hasMissed = given.some((todo, index) => isChecked(todo) && todos[index]?.isCheckMissing);
  return { output: [describe(todos).output, ...(hasMissed ? [listRuns(runs)] : [])].join('\n') };
}

function describe(todos: Todo[]): ToolResult {
  const lines = todos.map((todo) => {
    const check = checkOf(todo);
    return `${MARKS[todo.status]} ${todo.content}${check ? ` (${CHECKS[check]})` : ''}`;
  });
  return { output: lines.join('\n') || 'No todos.' };
}

function listRuns(runs: Run[]): string {
  if (runs.length === 0) return 'No command has finished in this session.';

  const lines = runs
    .slice(0, MAX_RUNS_NAMED)
    .map(({ evidence }) => `${evidence.call}: ${oneLine(evidence.command)}`);
  return ['Run the check, or set verified_by to the id of one of the latest commands:', ...lines].join('\n');
}
