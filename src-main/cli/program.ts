import { Option, type Command } from 'commander';
import { EFFORTS, PROTOCOLS } from '../../core/config/schema';
import type { PluginSource } from '../../core/features/plugins';
import { PRESETS } from '../../core/model/presets';
import { OTHER_AGENTS } from '../../core/session/event-parts';
import { version } from '../../package.json';
import { DEFAULT_PORT } from '../server/default-port';
import type { AcpOptions } from './acp/acp';
import { baseCommand } from './base-command';
import type { CheckOptions } from './check-permission';
import type { DoctorOptions } from './doctor';
import { EXIT, usageError, type ExitCode } from './exit-code';
import { checkTimeoutOption, criteriaOption, maxRoundsOption, untilOption } from './goal-flags';
import type { ImportOptions } from './import';
import type { LoginOptions } from './login';
import type { McpLoginOptions } from './mcp-login';
import { dollars, duration, oneOf, repeated, someText, wholeNumber } from './option-values';
import type { RewindOptions } from './rewind';
import type { RunOptions } from './run';
import type { ServeOptions } from './serve';
import { modelOption, modeOption, providerOption } from './shared-options';
import { say } from './terminal';
import type { ChatOptions } from './tui/chat';
import type { WorkflowOptions } from './workflow';
import type { AddOptions } from './schedule';

const MAX_STEPS = 1_000_000;
const MAX_PORT = 65_535;

/** Every command and flag. A command's code loads only when it is the one chosen. */
export async function runProgram(args: string[]): Promise<ExitCode> {
  let exitCode: ExitCode = EXIT.ok;
  const program = baseCommand('cairn')
    .description(say('cli.help.cairn'))
    .version(version, '-v, --version', say('cli.help.version'));

  program
    .command('chat')
    .description(say('cli.help.chat'))
    .addOption(new Option('--continue', say('cli.help.continue')).conflicts('session'))
    .option('--session <id>', say('cli.help.session'), someText('--session'))
    .addOption(modeOption())
    .addOption(modelOption())
    .addOption(providerOption())
    .option('--trust', say('cli.help.trust'))
    .action(async (options: ChatOptions) => {
      if (!hasScreen()) throw usageError('tui.needsTerminal');
      exitCode = await (await import('./tui/chat')).chat(options);
    });

  program
    .command('run')
    .description(say('cli.help.run'))
    .argument('[prompt...]', say('cli.help.prompt'))
    .addOption(modeOption())
    .addOption(new Option('-y, --yes', say('cli.help.yes')).conflicts('mode'))
    .addOption(modelOption())
    .addOption(providerOption())
    .option(
      '--effort <level>',
      say('cli.help.effort', { levels: EFFORTS.join(', ') }),
      oneOf('--effort', EFFORTS),
    )
    .option('--image <file>', say('cli.help.image'), repeated())
    .option('--add-dir <folder>', say('cli.help.addDir'), repeated(someText('--add-dir')))
    .addOption(new Option('--continue', say('cli.help.continue')).conflicts('session'))
    .option('--session <id>', say('cli.help.session'), someText('--session'))
    .option('--max-steps <n>', say('cli.help.maxSteps'), wholeNumber('--max-steps', 1, MAX_STEPS))
    .option('--max-cost <dollars>', say('cli.help.maxCost'), dollars('--max-cost'))
    .option('--timeout <time>', say('cli.help.timeout'), duration('--timeout'))
    .addOption(untilOption().conflicts('schema'))
    .addOption(criteriaOption().conflicts('schema'))
    .addOption(maxRoundsOption())
    .addOption(checkTimeoutOption())
    .option('--fail-on-denied', say('cli.help.failOnDenied'))
    .option('--trust', say('cli.help.trust'))
    .option('--schema <file>', say('cli.help.schema'), someText('--schema'))
    .option('--json', say('cli.help.jsonLines'))
    .addHelpText('after', `\n${say('cli.help.exitCodes')}`)
    .action(async (words: string[], options: RunOptions) => {
      exitCode = await (await import('./run')).run(words, options);
    });

  const workflow = program.command('workflow').description(say('cli.help.workflow'));
  workflow
    .command('run')
    .description(say('cli.help.workflow.run'))
    .argument('[workflow]', say('cli.help.workflow.name'))
    .option('--input <name=value>', say('cli.help.workflow.input'), repeated())
    .addOption(modeOption())
    .addOption(new Option('-y, --yes', say('cli.help.yes')).conflicts('mode'))
    .option('--resume <id>', say('cli.help.workflow.resume'), someText('--resume'))
    .option('--from <node>', say('cli.help.workflow.from'), someText('--from'))
    .addOption(modelOption())
    .option('--max-cost <dollars>', say('cli.help.maxCost'), dollars('--max-cost'))
    .option('--timeout <time>', say('cli.help.timeout'), duration('--timeout'))
    .option('--trust', say('cli.help.trust'))
    .option('--json', say('cli.help.jsonLines'))
    .addHelpText('after', `\n${say('cli.help.exitCodes')}`)
    .action(async (name: string | undefined, options: WorkflowOptions) => {
      exitCode = await (await import('./workflow')).runWorkflow(name, options);
    });
  workflow
    .command('list')
    .description(say('cli.help.workflow.list'))
    .option('--json', say('cli.help.json'))
    .action(async (options: { json?: boolean }) => (await import('./workflow')).printWorkflows(options));

  program
    .command('acp')
    .description(say('acp.help'))
    .addOption(modeOption())
    .addOption(modelOption())
    .addOption(providerOption())
    .option('--trust', say('acp.help.trust'))
    .action(async (options: AcpOptions) => (await import('./acp/acp')).acp(options));

  const presets = PRESETS.map(({ id }) => id).join(', ');
  const protocols = PROTOCOLS.join(', ');
  program
    .command('login')
    .description(say('cli.help.login'))
    .argument('[-]', say('cli.help.loginWait'))
    .option('--provider <name>', say('cli.help.loginProvider', { presets }), someText('--provider'))
    .option('--base-url <url>', say('cli.help.baseUrl'), someText('--base-url'))
    .option('--protocol <name>', say('cli.help.protocol', { protocols }), oneOf('--protocol', PROTOCOLS))
    .option('--workspace-id <id>', say('cli.help.workspaceId'), someText('--workspace-id'))
    .option('--carry-over', say('cli.help.carryOver'))
    .option('--no-carry-over', say('cli.help.noCarryOver'))
    .addOption(modelOption())
    .addHelpText('after', `\n${say('cli.help.loginKey')}`)
    .action(async (argument: string | undefined, options: LoginOptions) => {
      await (await import('./login')).login(argument, options);
    });

  program
    .command('mcp')
    .description(say('cli.help.mcp'))
    .command('login')
    .description(say('cli.help.mcpLogin'))
    .argument('<name>', say('cli.help.mcpName'))
    .option('--trust', say('cli.help.trust'))
    .action(async (name: string, options: McpLoginOptions) => {
      exitCode = await (await import('./mcp-login')).mcpLogin(name, options);
    });

  program
    .command('sessions')
    .description(say('cli.help.sessions'))
    .command('list')
    .description(say('cli.help.list'))
    .option('--json', say('cli.help.json'))
    .action(async (options: { json?: boolean }) => {
      await (await import('./list-sessions')).listSessions(options);
    });

  program
    .command('import')
    .description(say('import.help'))
    .option('--from <agent>', say('import.help.from'), oneOf('--from', OTHER_AGENTS))
    .option('-y, --yes', say('import.help.yes'))
    .action(async (options: ImportOptions) => {
      exitCode = await (await import('./import')).importWork(options);
    });

  program
    .command('rewind')
    .description(say('cli.help.rewind'))
    .argument('<id>', say('cli.help.rewindId'))
    .option('--to-turn <n>', say('cli.help.toTurn'), wholeNumber('--to-turn', 1, MAX_STEPS))
    .option('--only <what>', say('cli.help.only'), oneOf('--only', ['files', 'conversation']))
    .option('--overwrite', say('cli.help.overwrite'))
    .addOption(new Option('--undo', say('cli.help.undo')).conflicts(['toTurn', 'only', 'overwrite']))
    .option('-y, --yes', say('cli.help.rewindYes'))
    .action(async (id: string, options: RewindOptions) => {
      exitCode = await (await import('./rewind')).rewindSession(id, options);
    });

  program
    .command('permissions')
    .description(say('cli.help.permissions'))
    .command('check')
    .description(say('cli.help.check'))
    .argument('<command>', say('cli.help.checkedCommand'))
    .addOption(modeOption())
    .option('--trust', say('cli.help.trust'))
    .option('--json', say('cli.help.json'))
    .action(async (line: string, options: CheckOptions) => {
      await (await import('./check-permission')).checkPermission(line, options);
    });

  addScheduleCommands(program);

  const plugins = program.command('plugins').alias('plugin').description(say('cli.help.plugins'));
  plugins
    .command('list')
    .description(say('cli.help.plugins.list'))
    .option('--json', say('cli.help.json'))
    .action(async (options: { json?: boolean }) => (await import('./plugins')).listPlugins(options));
  plugins
    .command('install')
    .description(say('cli.help.plugins.install'))
    .argument('<source>', say('cli.help.plugins.source'))
    .option('--ref <ref>', say('cli.help.plugins.ref'), someText('--ref'))
    .option('--folder <path>', say('cli.help.plugins.folder'), someText('--folder'))
    .option('--plugin <name>', say('cli.help.plugins.plugin'), someText('--plugin'))
    .option('--yes', say('cli.help.plugins.yes'))
    .action(async (from: string, options: Omit<PluginSource, 'from'> & { yes?: boolean }) => {
      exitCode = await (await import('./plugins')).install({ ...options, from });
    });
  for (const action of ['enable', 'disable', 'remove'] as const) {
    plugins
      .command(action)
      .description(say(`cli.help.plugins.${action}`))
      .argument('<name>', say('cli.help.plugins.name'))
      .action(async (name: string) => (await import('./plugins')).changePlugin(action, name));
  }
  plugins
    .command('search')
    .description(say('cli.help.plugins.search'))
    .argument('[words...]', say('cli.help.plugins.words'))
    .option('--json', say('cli.help.json'))
    .action(async (words: string[], options: { json?: boolean }) =>
      (await import('./plugins')).searchPlugins(words, options),
    );

  const marketplace = plugins.command('marketplace').description(say('cli.help.market'));
  marketplace
    .command('list')
    .description(say('cli.help.market.list'))
    .option('--json', say('cli.help.json'))
    .action(async (options: { json?: boolean }) => (await import('./plugins')).listMarketplaces(options));
  for (const [action, argument] of [
    ['add', 'source'],
    ['refresh', 'name'],
    ['remove', 'name'],
  ] as const) {
    marketplace
      .command(action)
      .description(say(`cli.help.market.${action}`))
      .argument(`<${argument}>`, say(`cli.help.market.${argument}`))
      .action(async (given: string) => (await import('./plugins')).changeMarketplace(action, given));
  }

  program
    .command('doctor')
    .description(say('cli.help.doctor'))
    .option('--model [name]', say('cli.help.doctor.model'))
    .addOption(providerOption().implies({ model: true }))
    .option('--trust', say('cli.help.trust'))
    .option('--json', say('cli.help.json'))
    .action(async (options: DoctorOptions) => {
      exitCode = await (await import('./doctor')).doctor(options);
    });

  program
    .command('serve')
    .description(say('cli.help.serve'))
    .option('--port <n>', say('cli.help.port', { port: DEFAULT_PORT }), wholeNumber('--port', 0, MAX_PORT))
    .option('--host <address>', say('api.help.host'), someText('--host'))
    .option('--allow-host <name>', say('api.help.allowHost'), repeated())
    .action(async (options: ServeOptions) => {
      await (await import('./serve')).serve(options);
    });

  await program.parseAsync(meansChat(args) ? ['chat', ...args] : args, { from: 'user' });
  return exitCode;
}

/** As flags of the program itself, those of `chat` would be taken away from every other command. */
function meansChat([first]: string[]): boolean {
  return first === undefined ? hasScreen() : /^--(?!help$|version$)./.test(first);
}

function hasScreen(): boolean {
  return process.stdin.isTTY && process.stdout.isTTY && process.env.TERM !== 'dumb';
}

/** `cairn schedule` and its flags. */
function addScheduleCommands(program: Command): void {
  const schedule = program.command('schedule').description(say('schedule.help'));

  schedule
    .command('add')
    .description(say('schedule.help.add'))
    .argument('[prompt...]', say('schedule.help.prompt'))
    .option('--in <delay>', say('schedule.help.in'), someText('--in'))
    .option('--at <time>', say('schedule.help.at'), someText('--at'))
    .option('--cron <line>', say('schedule.help.cron'), someText('--cron'))
    .option('--tz <zone>', say('schedule.help.tz'), someText('--tz'))
    .addOption(modeOption())
    .addOption(modelOption())
    .addOption(providerOption())
    .option('--title <text>', say('schedule.help.title'), someText('--title'))
    .addOption(untilOption())
    .addOption(criteriaOption())
    .addOption(maxRoundsOption())
    .addOption(checkTimeoutOption())
    .option('--workflow <name>', say('schedule.help.workflow'), someText('--workflow'))
    .option('--input <name=value>', say('schedule.help.input'), repeated())
    .action(async (words: string[], options: AddOptions) => (await import('./schedule')).add(words, options));

  schedule
    .command('list')
    .description(say('schedule.help.list'))
    .option('--json', say('cli.help.json'))
    .action(async (options: { json?: boolean }) => (await import('./schedule')).list(options));

  for (const action of ['remove', 'pause', 'resume'] as const) {
    schedule
      .command(action)
      .description(say(`schedule.help.${action}`))
      .argument('<id>', say('schedule.help.id'))
      .action(async (id: string) => (await import('./schedule')).change(action, id));
  }
}
