import { listWorkflows, firstTurn, nextTurn } from '../../core/features/workflows';
import { homeOf } from '../../core/config/home';
import { realLocation } from '../../core/files/real-path';
import { visibleLine } from '../../resources/translations/visible-text';
import { currentFolder } from './choose-session';
import { usageError, type ExitCode } from './exit-code';
import { runTask, type RunOptions, type Task } from './run';
import { RunLimits } from './run-limits';
import { inWords, print, printJson } from './terminal';

export interface WorkflowOptions extends RunOptions {
  input?: string[];
  resume?: string;
  from?: string;
}

/** `cairn workflow run`: as `cairn run`, with a workflow where the model would be. */
export async function runWorkflow(name: string | undefined, options: WorkflowOptions): Promise<ExitCode> {
  const { resume, input, from } = options;
  const inputs = input && Object.fromEntries(input.map(pairOf));
  if (name === undefined && resume === undefined) throw usageError('cli.workflow.noName');
  if (from !== undefined && resume === undefined) throw usageError('cli.workflow.fromAlone');

  const prepare: Task['prepare'] = async (engine, session) => {
    if (resume === undefined) return firstTurn(engine, session, { name: name ?? '', inputs });
    return nextTurn(engine, session, { name, inputs, from });
  };

  const limits = new RunLimits(options);
  return runTask({
    folder: await currentFolder(),
    prepare,
    options: { ...options, session: resume },
    limits,
  });
}

/** `cairn workflow list`. */
export async function printWorkflows({ json }: { json?: boolean }): Promise<void> {
  const found = await listWorkflows({
    home: await realLocation(homeOf(process.env)),
    folder: await currentFolder(),
  });
  const entries = found.map(({ problem, ...entry }) => ({
    ...entry,
    problem: problem && inWords(problem.message),
  }));
  if (json) return printJson(entries);

  const lines = entries.flatMap(({ name, owner, title, description, problem }) => {
    const about = problem ?? description ?? title;
    return [`${name} (${owner})`, ...(about ? [`  ${about}`] : [])];
  });
  print(lines.map((line) => visibleLine(line)).join('\n'));
}

function pairOf(given: string): [string, string] {
  const at = given.indexOf('=');
  if (at < 1) throw usageError('cli.workflow.badInput', { given });
  return [given.slice(0, at), given.slice(at + 1)];
}
