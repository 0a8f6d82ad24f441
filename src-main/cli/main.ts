import { errorText, problemOf } from '../../core/errors/user-error';
import { EarlyExit, EXIT, refusalOf, type ExitCode } from './exit-code';
import { printResult } from './json-lines';
import { runProgram } from './program';
import { inWords, say, tell, watchOutput } from './terminal';

/** Runs one command line, and ends the process as soon as its output has left. */
export async function main(args: string[]): Promise<never> {
  // Node ends by itself if the work waits for what can never come, and a script must not take that for success.
  process.exitCode = EXIT.failed;

  const flush = watchOutput();
  process.on('uncaughtException', (error) => {
    tell(inWords(problemOf(error).message), 'red');
    process.exit(EXIT.failed);
  });

  if (args[0] === 'run') (await import('./own-fetch')).installFetch();
  const exitCode = await runCommandLine(args);
  const fault = await flush();
  if (fault) tell(say('cli.outputFailed', { detail: errorText(fault) }), 'red');

  // An idle connection to the model, or a pipe that was given up on, would keep the process alive.
  process.exit(fault ? EXIT.failed : exitCode);
}

export function runCommandLine(args: string[]): Promise<ExitCode> {
  return runProgram(args).catch((error: unknown) => explain(error, args));
}

function explain(error: unknown, args: string[]): ExitCode {
  if (error instanceof EarlyExit) return error.exitCode;

  const { problem, exitCode } = refusalOf(error);
  tell(inWords(problem.message), 'red');

  // The flags may be what failed to parse, and a script that asked for a result still gets one.
  if (args[0] === 'run' && args.includes('--json')) printResult({ outcome: 'failed', problem }, exitCode);
  return exitCode;
}
