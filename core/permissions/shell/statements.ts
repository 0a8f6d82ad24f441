import { phrase } from '../../../resources/translations';
import { analyseCommand } from './command';
import { isForkBomb } from './hard-blocks';
import { descendants, type Syntax } from './parser';
import { isRedirect, redirect, strayArguments } from './redirects';
import { known, raise, report, subshell, type Scope, type Stream, type Word } from './scope';
import { assign, reportAssignment } from './variables';
import { valueOf, wordsOf } from './words';

/** A longer loop is read once, with its variable unknown. */
const MAX_ROUNDS = 300;

const SEQUENCES = new Set([
  'program',
  'do_group',
  'compound_statement',
  'variable_assignments',
  'negated_command',
]);
const EXPRESSIONS = /^(unary|binary|parenthesized)_expression$/;

/** Follows statements as bash would, and reports what each touches. */
export async function walk(node: Syntax, scope: Scope): Promise<Stream> {
  if (--scope.analysis.budget <= 0) return {};
  const parts = node.children.filter(({ isNamed, type }) => isNamed && type !== 'comment');

  if (SEQUENCES.has(node.type) && node.children[0]?.type !== '((') return sequence(node, scope);
  switch (node.type) {
    case 'command':
    case 'test_command':
    case 'declaration_command':
    case 'unset_command':
      return simpleCommand(node, [], scope);
    case 'redirected_statement':
      return redirected(node, scope);
    case 'file_redirect':
      await redirect(node, { ...scope, part: node.text });
      return {};
    case 'variable_assignment':
      scope.part = node.text;
      reportAssignment(await assign(node, scope), scope);
      return {};
    case 'pipeline':
      return pipeline(parts, scope);
    case 'subshell':
      return sequence(node, subshell(scope));
    case 'list':
      return list(node, scope);
    case 'for_statement':
      return forLoop(node, scope);
    case 'if_statement':
    case 'elif_clause':
    case 'else_clause':
      for (const part of parts) await perhaps(scope, () => walk(part, scope));
      return {};
    case 'while_statement':
      return repeatedly(node, parts, scope);
    default:
      return unfamiliar(node, parts, scope);
  }
}

async function sequence({ children }: Syntax, scope: Scope): Promise<Stream> {
  const outputs: Stream[] = [];

  for (const [index, child] of children.entries()) {
    if (!child.isNamed || child.type === 'comment') continue;
    outputs.push(await walk(child, children[index + 1]?.type === '&' ? subshell(scope) : scope));
  }
  return outputs.length === 1 ? (outputs[0] ?? {}) : {};
}

/** Work that may or may not happen. Afterwards the shell is as it was, or as the work left it. */
async function perhaps(scope: Scope, work: () => Promise<unknown>): Promise<void> {
  const before = subshell(scope);
  await work();
  merge(scope, before);
}

function merge(scope: Scope, other: Scope): void {
  const isLost = scope.folders.length === 0 || other.folders.length === 0;
  scope.folders = isLost ? [] : [...new Set([...other.folders, ...scope.folders])];

  for (const [name, value] of scope.variables) {
    if (other.variables.get(name) !== value) scope.variables.set(name, { ...value, isKnown: false });
  }
}

async function list(node: Syntax, scope: Scope): Promise<Stream> {
  const flatten = (each: Syntax): Syntax[] =>
    each.type === 'list' ? each.children.flatMap(flatten) : [each];
  const passed: Scope[] = [];

  for (const item of flatten(node)) {
    if (item.type === '||') for (const earlier of passed) merge(scope, earlier);
    if (!item.isNamed || item.type === 'comment') continue;

    const before = subshell(scope);
    await walk(item, scope);
    if (node.text.includes('||') && passed.length > 0) merge(scope, before);
    passed.push(subshell(scope));
  }
  for (const earlier of passed) merge(scope, earlier);
  return {};
}

async function pipeline(stages: Syntax[], scope: Scope, first = scope.input): Promise<Stream> {
  const { analysis } = scope;
  const before = analysis.downloads;
  let input = first;

  for (const stage of stages) {
    const output = await walk(stage, subshell(scope, { input, isPiped: stage !== stages.at(-1) }));
    input = { ...output, isFed: true, isDownloaded: input.isDownloaded || analysis.downloads > before };
  }
  return input;
}

async function redirected(node: Syntax, scope: Scope): Promise<Stream> {
  const body = node.children.find(({ field }) => field === 'body');
  const redirects = node.children.filter(isRedirect);

  // The parser gives a redirect to the whole of a list or a pipeline, where bash gives it to the last command.
  const last = body?.children.at(-1);
  if (body && last && ['list', 'pipeline', 'negated_command'].includes(body.type)) {
    const text = node.text.slice(last.start - node.start);
    const moved = { ...node, text, start: last.start, children: [{ ...last, field: 'body' }, ...redirects] };
    return walk({ ...body, children: [...body.children.slice(0, -1), moved] }, scope);
  }

  // What follows `<<END` on its line is, to the parser, inside the redirect.
  const following = redirects
    .flatMap(({ children }) => children)
    .filter(({ type, field }) => type === 'pipeline' || field === 'right');
  let output: Stream;

  if (body?.type === 'command') output = await simpleCommand({ ...body, text: node.text }, redirects, scope);
  else {
    const { input } = scope;
    scope.part = node.text;
    if (redirects.flatMap(strayArguments).length > 0) await unfamiliar(node, [], scope);
    for (const each of redirects) await redirect(each, scope);
    output = body ? await walk(body, scope) : {};
    scope.input = input;
  }

  for (const next of following) {
    const isPiped = next.field !== 'right';
    const stages = next.children.filter(({ isNamed }) => isNamed);
    await perhaps(scope, () => (isPiped ? pipeline(stages, scope, output) : walk(next, scope)));
  }
  return redirects.every(({ type, text }) => type !== 'file_redirect' || /^(2>|<)[^&]/.test(text)) &&
    following.length === 0
    ? output
    : {};
}

async function simpleCommand(node: Syntax, outer: Syntax[], scope: Scope): Promise<Stream> {
  const { input } = scope;
  const redirects = [...node.children.filter(isRedirect), ...outer];
  const flatten = (each: Syntax): Syntax[] =>
    EXPRESSIONS.test(each.type) ? each.children.flatMap(flatten) : [each];
  const own = node.children
    .filter((child) => !isRedirect(child) && child.type !== 'comment')
    .flatMap(flatten);

  const assignments: Word[] = [];
  const words: Word[] = [];
  scope.part = node.text;

  for (const child of [...own, ...outer.flatMap(strayArguments)]) {
    if (child.type !== 'variable_assignment')
      words.push(
        ...(child.isNamed || child.type === '$' ? await wordsOf(child, scope) : [known(child.text)]),
      );
    else if (node.type === 'command') assignments.push(await valueOf(child, scope));
    else words.push(await assign(child, scope));
  }
  for (const each of redirects) await redirect(each, scope);

  const output = await analyseCommand({ assignments, words }, scope);
  scope.input = input;
  return output;
}

async function forLoop(node: Syntax, scope: Scope): Promise<Stream> {
  const named = (field: string): Syntax[] => node.children.filter((child) => child.field === field);
  const name = named('variable')[0]?.text ?? '';
  const values: Word[] = [];

  scope.part = node.text.slice(0, (named('body')[0]?.start ?? node.end) - node.start).replace(/[\s;]+$/, '');
  for (const value of named('value')) values.push(...(await wordsOf(value, scope)));
  reportAssignment(known(`${name}=`), scope, 'quietly');

  const isCounted = node.children[0]?.type === 'for' && values.length > 0 && values.length <= MAX_ROUNDS;
  if (!isCounted || values.some(({ maySplit }) => maySplit)) {
    scope.variables.set(name, { text: values[0]?.text ?? '', isKnown: false });
    return repeatedly(node, named('body'), scope);
  }
  for (const value of values) {
    await perhaps(scope, async () => {
      scope.variables.set(name, value);
      for (const body of named('body')) await walk(body, scope);
    });
  }
  return {};
}

/** Statements that run any number of times, so that what they change is unknown from the start. */
async function repeatedly(node: Syntax, statements: Syntax[], scope: Scope): Promise<Stream> {
  const inner = descendants(node);
  if (inner.some(({ type, text }) => type === 'command_name' && /cd|pushd|popd/.test(text)))
    scope.folders = [];

  const changesVariables = inner.some(
    ({ type, text }) => type === 'variable_assignment' || text === 'read' || text === 'for',
  );
  if (changesVariables)
    for (const [name, value] of scope.variables) scope.variables.set(name, { ...value, isKnown: false });

  for (const statement of statements) await perhaps(scope, () => walk(statement, scope));
  return {};
}

/** Functions, `case`, arithmetic and the like: never read-only, and searched for the commands inside. */
async function unfamiliar(node: Syntax, parts: Syntax[], scope: Scope): Promise<Stream> {
  if (node.type !== 'unknown') scope.part = node.text;
  if (isForkBomb(node)) raise(scope, 'blocked', phrase('reason.forkBomb'));
  report(scope, {
    kind: 'command',
    target: scope.part,
    concern: { level: 'vague', reason: phrase('reason.syntax') },
  });

  const isStatement = ({ type }: Syntax): boolean =>
    /(command|statement|definition|pipeline|list|subshell|redirect|assignment|do_group)$/.test(type);
  const statementsIn = (each: Syntax): Syntax[] =>
    isStatement(each) ? [each] : each.children.flatMap(statementsIn);
  return repeatedly(node, parts.flatMap(statementsIn), scope);
}
