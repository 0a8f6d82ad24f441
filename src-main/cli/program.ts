import { version } from '../../package.json';
import { DEFAULT_PORT } from '../server/default-port';
import { baseCommand } from './base-command';
import { EXIT, type ExitCode } from './exit-code';
import { wholeNumber } from './option-values';
import { say } from './terminal';

export async function runProgram(args: string[]): Promise<ExitCode> {
  let exitCode: ExitCode = EXIT.ok;
  const program = baseCommand('cairn')
    .description(say('cli.help.cairn'))
    .version(version, '-v, --version', say('cli.help.version'));

  program
    .command('serve')
    .description(say('cli.help.serve'))
    .option('--port <n>', say('cli.help.port', { port: DEFAULT_PORT }), wholeNumber('--port', 0, 65_535))
    .action(async (options: { port?: number }) => {
      exitCode = await (await import('./serve')).serve(options);
    });

  await program.parseAsync(args, { from: 'user' });
  return exitCode;
}
