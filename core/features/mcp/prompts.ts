import { phrase, plain } from '../../../resources/translations';
import type { SlashCommand } from '../../agent/slash-command';
import type { Turn } from '../../agent/turn';
import { UserError } from '../../errors/user-error';
import type { RemotePrompt } from './catalog';
import { describeBlock } from './content';
import { fullNamesOf } from './names';
import type { Server } from './server';

const MAX_NAMED = 30;

/** One value: `name=` may come first, and quotes hold it together. */
const VALUE = /\s*(?:([\w.-]+)=)?(?:"([^"]*)"|'([^']*)'|(\S+))/y;

/** A server's prompts as they were last seen, and `wanted` if it could be one. The server starts when one is sent. */
export async function promptCommands(server: Server, wanted: string | undefined): Promise<SlashCommand[]> {
  const { name: serverName, prefix } = server.declared;
  const known = byCommand(prefix, (await server.outline())?.prompts ?? []);
  const isUnseen = wanted?.startsWith(prefix.toLowerCase()) && !known.has(wanted);

  return [...known.keys(), ...(wanted && isUnseen ? [wanted] : [])].map((name) => {
    const prompt = known.get(name);
    return {
      kind: 'prompt',
      name,
      description: prompt?.description
        ? plain(prompt.description)
        : phrase('mcp.prompt', { name: serverName }),
      argument: prompt?.arguments.length ? plain(usageOf(prompt)) : undefined,
      expand: async (turn, argument) => {
        await server.admit({ settings: turn, signal: turn.signal });
        return expand(server, name, argument, turn);
      },
    };
  });
}

async function expand(server: Server, command: string, typed: string, turn: Turn): Promise<string> {
  const { signal } = turn;
  const { name, prefix } = server.declared;
  const prompts = byCommand(prefix, (await server.catalog(signal)).prompts);
  const prompt = prompts.get(command);
  if (!prompt) {
    const names = [...prompts.keys()].slice(0, MAX_NAMED).map((each) => `/${each}`);
    throw new UserError(names.length > 0 ? 'mcp.noSuchPrompt' : 'mcp.noPrompts', {
      name,
      command,
      names: names.join(', '),
    });
  }

  const { values, rest } = argumentsFor(prompt, typed);
  const missing = prompt.arguments.find((each) => each.required && !values.has(each.name));
  if (missing)
    throw new UserError('mcp.promptArgument', { command, argument: missing.name, usage: usageOf(prompt) });

  const asker = server.askerFor(turn);
  const { messages } = await server.request(
    (client, options) =>
      client.getPrompt({ name: prompt.name, arguments: Object.fromEntries(values) }, options),
    { signal, asker },
  );
  const isDialogue = messages.some(({ role }) => role !== 'user');
  const parts = messages.map(
    ({ role, content }) => `${isDialogue ? `${role}: ` : ''}${describeBlock(content)}`,
  );

  const text = server.hide([...parts, rest].join('\n\n').trim());
  if (!text) throw new UserError('mcp.emptyPrompt', { name, command });
  return asker.annotate(text);
}

/** Values go by name or in order, and the last takes all that is left. What no argument takes follows the prompt. */
function argumentsFor(prompt: RemotePrompt, typed: string): { values: Map<string, string>; rest: string } {
  const names = prompt.arguments.map(({ name }) => name);
  const values = new Map<string, string>();
  let rest = typed;

  while (rest && values.size < names.length) {
    VALUE.lastIndex = 0;
    const [whole = rest, label = '', double, single, bare] = VALUE.exec(rest) ?? [];
    const open = names.filter((name) => !values.has(name));
    const isNamed = open.includes(label);
    const isQuoted = bare === undefined && (isNamed || label === '');

    const taken = open.length === 1 && !isQuoted ? rest : whole;
    const value = isQuoted ? (double ?? single ?? '') : taken.trim().slice(isNamed ? label.length + 1 : 0);
    values.set(isNamed ? label : (open[0] ?? ''), value);
    rest = rest.slice(taken.length).trim();
  }
  return { values, rest };
}

function byCommand(prefix: string, prompts: RemotePrompt[]): Map<string, RemotePrompt> {
  const names = fullNamesOf(
    prefix,
    prompts.map(({ name }) => name),
  );
  return new Map(prompts.map((prompt) => [(names.get(prompt.name) ?? '').toLowerCase(), prompt]));
}

function usageOf(prompt: RemotePrompt): string {
  return prompt.arguments.map(({ name, required }) => (required ? `<${name}>` : `[${name}]`)).join(' ');
}
