import type { AvailableCommand } from '@agentclientprotocol/sdk';
import { settingsAt } from '../../../core/agent/workspace-settings';
import type { Outcome } from '../../../core/agent/slash-command';
import { commandsOf } from '../../../core/agent/slash-registry';
import { exportOf } from '../../../core/view-models/export-session';
import { sayIn } from '../../../resources/translations';
import { sideAnswer } from '../../side-answer';
import { fenced, literal, reportAsMarkdown } from './markdown';
import type { Thread } from './thread';

export async function availableCommands(thread: Thread): Promise<AvailableCommand[]> {
  const { engine, session } = thread;
  const settings = await settingsAt(engine, session.state.workspace, session.id);

  return (await commandsOf(engine.features, settings)).map(({ name, description, argument }) => ({
    name,
    description: thread.inWords(description),
    input: argument && { hint: thread.inWords(argument) },
  }));
}

/** Carries out a prompt that starts with a slash, and gives what it leaves to send to the model. */
export async function runSlashCommand(thread: Thread, text: string): Promise<string | undefined> {
  const { engine, session, editor } = thread;
  const outcome = await engine.call('slash.run', {
    id: session.id,
    folder: null,
    text,
    language: editor.language,
  });

  if (outcome.send === undefined || outcome.said) thread.outbox.tell(await markdownOf(thread, outcome));
  return outcome.send;
}

async function markdownOf(
  { engine, session, editor: { language } }: Thread,
  { report, said, open, exportAs, sideQuestion }: Outcome,
): Promise<string> {
  const say = sayIn(language);
  if (sideQuestion) return sideAnswer(engine, session.id, sideQuestion, language);
  if (report) return reportAsMarkdown(report);

  if (exportAs) {
    let exported = '';
    for await (const part of exportOf(engine, session, exportAs, language)) exported += part;
    return fenced(exported);
  }

  // The protocol gives an agent no way to take the editor to another session.
  if (open === null) return say('acp.startNew');
  if (open === undefined) return literal(said ?? say('acp.done'));
  return literal(say('acp.openOther', { id: open, title: (await engine.sessions.get(open)).state.title }));
}
