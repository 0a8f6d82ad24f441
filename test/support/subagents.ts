import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Reply, SeenRequest } from './model-server';

type Script = (Reply | (() => Reply))[];

export function callAgent(prompt: string, subagent_type?: string) {
  return { name: 'agent', args: { description: `Task ${prompt}`, prompt, subagent_type } };
}

export function firstMessageOf({ body }: SeenRequest): string {
  return body.messages.find(({ role }) => role === 'user').content;
}

/** Agents ask in no fixed order, so each has a script of its own, found by its first message. */
export function byFirstMessage(scripts: Record<string, Script>) {
  return (request: SeenRequest): Reply => {
    const key = Object.keys(scripts).find((start) => firstMessageOf(request).startsWith(start));
    const step = request.body.messages.filter(({ role }) => role === 'assistant').length;
    const reply = scripts[key]?.[step] ?? { text: 'Done.' };
    return typeof reply === 'function' ? reply() : reply;
  };
}

export function childLogsOf(sessionFolder: string) {
  const folder = join(sessionFolder, 'agents');
  return readdirSync(folder).map((name) => join(folder, name, 'log.jsonl'));
}
