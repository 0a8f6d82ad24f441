import { existsSync } from 'node:fs';
import { UserError } from '../errors/user-error';
import type { Feature } from './feature';
import type { Turn } from './turn';
import type { WorkspaceSettings } from './workspace-settings';
import { scriptCalls } from './scripted-step';
import { parseSlash, type InlineCall, type SlashCommand } from './slash-command';
import { runCalls, type Pipeline } from './gate/run-calls';

export interface Called {
  command: SlashCommand;
  argument: string;
}

/** Every command of every host, by name. Cairn's own come first, and then the first feature to have a name keeps it. */
export async function commandsOf(
  features: Feature[],
  settings: WorkspaceSettings,
  wanted?: string,
): Promise<SlashCommand[]> {
  const all = (
    await Promise.all(features.map(async (feature) => feature.commands?.(settings, wanted) ?? []))
  ).flat();
  const named = new Map<string, SlashCommand>();

  for (const command of [...all.filter(({ kind }) => kind !== 'prompt'), ...all])
    if (!named.has(command.name)) named.set(command.name, command);
  return [...named.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** The command that a message calls. A message such as `/tmp is full` calls none, and a lone unknown name is refused. */
export async function commandIn(
  text: string,
  features: Feature[],
  settings: WorkspaceSettings,
): Promise<Called | undefined> {
  const typed = parseSlash(text);
  if (!typed) return undefined;

  const { name, argument } = typed;
  const commands = await commandsOf(features, settings, name);
  const short = commands.filter((command) => command.name.endsWith(`:${name}`));
  const command = commands.find((each) => each.name === name) ?? (short.length === 1 ? short[0] : undefined);

  if (!command && !argument && !existsSync(text.trim())) throw new UserError('slash.unknown', { name });
  // A built-in command that takes no argument, followed by text, is an ordinary message.
  const fits = command?.kind === 'prompt' || command?.argument || !argument;
  return command && fits ? { command, argument } : undefined;
}

/** Runs a command's inline commands or reads as a step of their own, so that they are judged, shown and undone like any call. */
export async function runInline(
  turn: Turn,
  name: string,
  wanted: InlineCall[],
  pipeline: Pipeline,
): Promise<string[]> {
  if (wanted.length === 0) return [];
  const calls = scriptCalls(turn, { provider: 'Cairn', model: `/${name}` }, wanted);

  await runCalls(turn, calls, pipeline);
  turn.signal.throwIfAborted();

  const results = turn.conversation.messages.filter((message) => message.role === 'tool');
  return calls.map(({ id }) => results.findLast(({ callId }) => callId === id)?.output.trim() ?? '');
}
