import type { Outcome } from '../../core/agent/slash-command';
import type { Engine } from '../../core/engine';
import type { Session } from '../../core/session/session';
import { exportOf } from '../../core/view-models/export-session';
import { runSlash } from '../../core/view-models/slash/slash';
import { phrase } from '../../resources/translations';
import { sideAnswer } from '../side-answer';
import { EXIT, usageError } from './exit-code';
import { printCommand, printResult } from './json-lines';
import { printMarkdown } from './markdown';
import { printReport } from './print-report';
import { reportWarning } from './run-report';
import { language, print } from './terminal';
import { emptySummary } from '../../core/session/turn-summary';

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
  const { report, said, open, exportAs, send, choose, sideQuestion } = outcome;
  if (send !== undefined) return outcome;

  // Each run is a session of its own, so a choice for the next one would be lost.
  if (open === null || (choose && !session)) throw usageError('cli.run.noEffect', { text });

  if (choose?.mode) reportWarning(phrase('cli.run.modeAnew'), json);

  const answer =
    sideQuestion && session && (await sideAnswer(engine, session.id, sideQuestion, json ? 'en' : language));
  const parts = exportAs && session ? exportOf(engine, session, exportAs, language) : undefined;
  if (json) {
    let exported: string | undefined;
    for await (const part of parts ?? []) exported = (exported ?? '') + part;

    const id = open ?? session?.id;
    printCommand({ report, said, exported, answer });
    printResult({ outcome: 'answered' }, EXIT.ok, id === undefined ? undefined : emptySummary(id));
  } else if (parts) for await (const part of parts) print(part.replace(/\n$/, ''));
  else if (answer) printMarkdown(answer);
  else if (report) printReport(report);
  else if (open ?? said) print(open ?? said ?? '');
  return outcome;
}
