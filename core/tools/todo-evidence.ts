import type { Evidence } from '../session/events';
import type { Session } from '../session/session';

/** The latest finished run of each of these commands, as the log has it. A model can name a run, and never describe one. */
export async function findRuns(session: Session, commands: string[]): Promise<Map<string, Evidence>> {
  const runs = new Map<string, Evidence>();
  if (commands.length === 0) return runs;

  const open = new Map<string, { subject: string; isStarted: boolean }>();

  const stop = await session.log.follow((event) => {
    if (event.type === 'call.opened' && event.card.view === 'terminal')
      open.set(event.call, { subject: event.card.subject, isStarted: false });

    const run = 'call' in event ? open.get(event.call) : undefined;
    if (run && event.type === 'call.started') run.isStarted = true;
    if (!run || event.type !== 'call.finished') return;

    const { seq, step, call, outcome, exitCode } = event;
    open.delete(call);
    // A call that went well with no exit status only started a task.
    if (!run.isStarted || (outcome === 'ok' && exitCode === undefined)) return;

    for (const command of commands.filter((each) => isShownAs(each, run.subject)))
      runs.set(command, { command: run.subject, seq, step, call, outcome, exitCode });
  });
  stop();
  return runs;
}

/** A card holds only the start of a very long command. */
function isShownAs(command: string, subject: string): boolean {
  return command === subject || (subject.endsWith('…') && command.startsWith(subject.slice(0, -1)));
}
