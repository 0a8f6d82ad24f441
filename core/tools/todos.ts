import { z } from 'zod';
import { phrase } from '../../resources/translations';
import { todoSchema, type Todo } from '../session/events';
import { defineTool, ToolError, type Tool, type ToolContext, type ToolResult } from './tool';

const MAX_TODOS = 200;

const MARKS: Record<Todo['status'], string> = { pending: '[ ]', in_progress: '[~]', completed: '[x]' };

export const todoTools: Tool[] = [
  defineTool({
    name: 'todo_set',
    description: 'Replace the todo list that the user sees.',
    schema: z.object({ todos: z.array(todoSchema) }),
    isListed: true,
    label: phrase('tool.todo_set'),
    subject: ({ todos }) => todos.find((todo) => todo.status === 'in_progress')?.content ?? '',
    effects: () => ({}),
    run: ({ todos }, context) => setTodos(todos, context),
  }),

  defineTool({
    name: 'todo_add',
    description: 'Add one item to the end of the todo list.',
    schema: todoSchema.extend({ status: todoSchema.shape.status.default('pending') }),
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

function setTodos(todos: Todo[], { session, ids }: ToolContext): ToolResult {
  if (todos.length > MAX_TODOS)
    throw new ToolError(`The list holds at most ${MAX_TODOS} items. Merge or drop some.`);

  session.log.append({ type: 'todos.set', ...ids, todos });
  return describe(todos);
}

function describe(todos: Todo[]): ToolResult {
  return {
    output: todos.map(({ status, content }) => `${MARKS[status]} ${content}`).join('\n') || 'No todos.',
  };
}
