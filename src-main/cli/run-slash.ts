import type { Outcome } from '../../core/agent/slash-command';
import type { Engine } from '../../core/engine';
import type { Session } from '../../core/session/session';
import { exportOf } from '../../core/view-models/export-session';
import { runSlash } from '../../core/view-models/slash/slash';
import { usageError } from './exit-code';
import { printReport } from './print-report';
import { language, print, printJson } from './terminal';

/** Carries out a prompt that starts with a slash. If it leaves something to send, a turn is to follow. */
export async function runSlashCommand(
  engine: Engine,
  text: string,
  { folder, session, json }: { folder: string; session: Session | undefined; json?: boolean },
): Promise<Outcome> {
  const outcome = await runSlash(engine, {
    id: session?.id ?? null,
    folder,
    text,
    language: json ? 'en' : language,
  });
  const { report, said, open, exportAs, send, choose } = outcome;
  if (send !== undefined) return outcome;

  // Each run is a session of its own, so a choice for the next one would be lost.
  if (open === null || (choose && !session)) throw usageError('cli.run.noEffect', { text });

  if (exportAs && session)
    for await (const part of exportOf(session, exportAs, language)) print(part.replace(/\n$/, ''));
  else if (json) printJson({ version: 1, type: 'command', report, said, sessionId: open ?? session?.id });
  else if (report) printReport(report);
  else if (open ?? said) print(open ?? said ?? '');
  return outcome;
}
