import { stat } from 'node:fs/promises';
import { stateFilesOf } from '../../agent/programs/state-files';
import { wordsIn } from '../../agent/programs/program';
import type { InlineCall, RunInline } from '../../agent/slash-command';
import { perTurn, type Turn } from '../../agent/turn';
import { deciding } from '../../config/other-agents/choices';
import { UserError } from '../../errors/user-error';
import { resolvePath } from '../../tools/tool';
import { withoutCode } from '../../workspace/markdown-code';
import type { PromptFile } from './prompt-file';
import { fillIn, grantsOf } from './template';

const MAX_INLINE_COMMANDS = 20;
const MAX_ATTACHED = 20;
const MAX_MENTIONS = 200;

/** A word that starts with `@`, or a name in quotes after one. Chinese needs no space before or after it. */
const MENTION = /(?<![\w@./\\-])@(?:"([^"\n]+)"|([^\s，。；：、！？（）]+))/g;

const NOT_RUN = '[Not run: disableSkillShellExecution is set.]';

/** The message that a command or a skill comes to. Its inline commands and the files that it mentions pass the gate. */
export async function expand(
  file: PromptFile,
  turn: Turn,
  argument: string,
  run: RunInline,
): Promise<string> {
  const { name, folder, agent, origin } = file;
  const { parts } = fillIn(file, argument, turn);
  const forbidding = deciding(
    turn.extensions,
    'claude',
    ({ choices }) => choices.forbidsInlineCommands || undefined,
  );
  const mayRun = !forbidding || origin.owner === 'built-in';

  const commands = parts.flatMap((part) => ('command' in part && mayRun ? part.command : []));
  if (commands.length > MAX_INLINE_COMMANDS)
    throw new UserError('slash.tooManyInline', { path: origin.path, limit: MAX_INLINE_COMMANDS }, 'settings');

  turn.grants.push(...grantsOf(file, turn));
  takeUp(file, turn);

  const words = commands.flatMap((command) => wordsIn(command, {}));
  turn.stateFiles = await stateFilesOf(words, origin.plugin?.root, turn.workspace);
  const outputs = await run(commands.map((command) => ({ name: 'bash', args: { command } })));
  turn.stateFiles = undefined;

  // What a command has printed is not searched, or any file in the project could choose what is read.
  const written = parts.map((part) => ('text' in part ? part.text : ' ')).join('');
  const reads =
    origin.owner === 'built-in' ? new Map<string, InlineCall>() : await mentionedIn(written, turn.workspace);
  const contents = await run([...reads.values()]);
  const text = parts.map((part) => ('text' in part ? part.text : (outputs.shift() ?? NOT_RUN))).join('');

  return [
    ...(agent
      ? [`Hand all of this to a subagent of type "${agent}" with the agent tool, and report its result.`]
      : []),
    ...(folder ? [`Skill ${name}. Follow it. Its files are in ${folder}.`] : []),
    text.trim(),
    ...[...reads.keys()].map((path, index) => `@${path}:\n${contents[index]}`),
  ].join('\n\n');
}

/** The folders of the plugins whose commands or skills a turn has used. Their scripts may lie anywhere in them. */
export const pluginsUsedIn = perTurn(() => new Set<string>());

/** What holds for the rest of a turn once a file is used in it. */
export function takeUp({ limits, origin }: PromptFile, turn: Turn): void {
  if (origin.plugin) pluginsUsedIn(turn).add(origin.plugin.root);
  turn.limits.ask.push(...limits.ask);
  turn.limits.deny.push(...limits.deny);
}

/** Only what names a file or a folder counts: `@alice` and `@types/node` are just words. */
async function mentionedIn(text: string, workspace: string): Promise<Map<string, InlineCall>> {
  const reads = new Map<string, InlineCall>();

  for (const [, inQuotes, word = ''] of [...withoutCode(text).matchAll(MENTION)].slice(0, MAX_MENTIONS)) {
    const name = inQuotes ?? word.replace(/#.*|[.,;:!?)\]*"']{1,9}$/, '');
    const path = resolvePath(workspace, name);

    // On Windows, even a look at `\\host\share` would sign in there.
    const info = name === '' || path.startsWith('\\\\') ? undefined : await stat(path).catch(() => undefined);
    if (info?.isDirectory()) reads.set(name, { name: 'list_directory', args: { path } });
    else if (info) reads.set(name, { name: 'read_file', args: { file_path: path } });
    if (reads.size === MAX_ATTACHED) break;
  }
  return reads;
}
