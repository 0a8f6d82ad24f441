import type { Report, ReportRow } from '../../core/agent/slash-command';
import { createEngine } from '../../core/engine';
import { runImport, survey, type FoundAgent, type Tally } from '../../core/features/import';
import { OTHER_AGENTS, type OtherAgent } from '../../core/session/event-parts';
import { AGENT_NAMES } from '../../resources/translations/import';
import { outcomeLines, providerText, sessionsText } from '../../resources/translations/import-wording';
import { visibleLine } from '../../resources/translations/visible-text';
import { currentFolder } from './choose-session';
import { EXIT, type ExitCode } from './exit-code';
import { interruptSignal } from './interrupt';
import { printReport } from './print-report';
import { askLine } from './question';
import { inWords, isInteractive, print, say, tell } from './terminal';

/** Where a line cannot be redrawn, progress gets a new one after so many sessions. */
const LINE_EVERY = 250;

export interface ImportOptions {
  from?: OtherAgent;
  yes?: boolean;
}

/** `cairn import`: shows what the other agents have, and brings in their sessions and providers on a yes. */
export async function importWork({ from, yes }: ImportOptions): Promise<ExitCode> {
  const agents = from ? [from] : [...OTHER_AGENTS];
  const engine = await createEngine({ env: process.env });

  try {
    const { services } = engine.importer;
    const found = await survey(services, await currentFolder(), agents);
    for (const problem of found.problems) tell(inWords(problem), 'yellow');

    for (const agent of found.agents) {
      printReport(reportOf(agent));
      print('');
    }

    const providers = found.agents.flatMap((each) => each.providers).filter(({ isNew }) => isNew);
    const sessions = found.agents.reduce((sum, each) => sum + each.sessions.new + each.sessions.changed, 0);
    if (providers.length + sessions === 0) {
      const agent = agents.map((each) => AGENT_NAMES[each]).join(say('import.or'));
      print(found.agents.length > 0 ? say('import.done.nothing') : say('import.none', { agent }));
      return EXIT.ok;
    }

    if (!yes && !(isInteractive && (await agreesTo({ sessions, providers: providers.length })))) {
      print(say(isInteractive ? 'import.declined' : 'import.needsYes'));
      return EXIT.ok;
    }

    const wanted = { agents, providers: providers.map(({ name }) => name) };
    return finish(
      await runImport(services, wanted, interruptSignal(), progressShower()).finally(() => redraw('')),
    );
  } finally {
    await engine.close();
  }
}

/** The list above the question ends with what will not work, so the question says what it is about. */
async function agreesTo(counts: { sessions: number; providers: number }): Promise<boolean> {
  const detail = (['sessions', 'providers'] as const)
    .flatMap((what) => (counts[what] > 0 ? say(`import.offer.${what}`, { count: counts[what] }) : []))
    .join(say('import.comma'));
  return /^(y|yes|是)$/i.test((await askLine(say('import.confirm', { detail }))) ?? '');
}

function reportOf({ agent, sessions, providers, works, waits, lost }: FoundAgent): Report {
  const counts = sessionsText(say, sessions);
  const listed = (names: string[]): string => visibleLine(names.join(say('import.comma')));

  const toImport: ReportRow[] = [
    ...(counts ? [{ name: say('import.sessions'), value: counts }] : []),
    ...providers.map((provider) => ({
      name: say('import.provider', { name: provider.name }),
      value: provider.isNew ? providerText(say, provider) : say('import.provider.there'),
    })),
  ];
  const sections: Report['sections'] = [
    { rows: toImport },
    {
      heading: say('import.works'),
      rows: works.map(({ kind, names }) => ({
        name: say(`extensions.kind.${kind}`),
        value: listed(names),
        tone: 'good',
      })),
    },
    { heading: say('import.waits'), rows: waits.length > 0 ? [{ name: listed(waits), tone: 'quiet' }] : [] },
    {
      heading: say('import.lost'),
      rows: lost.map(({ name, path, reason }) => ({
        name: visibleLine(name),
        notes: [inWords(reason), path],
        tone: 'warn',
      })),
    },
  ];
  return { title: `== ${AGENT_NAMES[agent]} ==`, sections: sections.filter(({ rows }) => rows.length > 0) };
}

function progressShower(): (tally: Tally) => void {
  let shown = '';

  return ({ isWaiting, done, total }) => {
    const line = isWaiting ? say('import.waiting') : say('import.progress', { done: done + 1, total });
    if (process.stderr.isTTY) redraw(line);
    else if (line !== shown && (isWaiting || (done + 1) % LINE_EVERY === 0)) tell(line);
    shown = line;
  };
}

function redraw(line: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\u001B[K${line}`);
}

function finish(tally: Tally): ExitCode {
  for (const { name, message } of tally.failures) tell(`${visibleLine(name)}: ${inWords(message)}`, 'red');
  for (const line of outcomeLines(say, tally)) print(line);

  if (tally.isCancelled) return EXIT.interrupted;
  return tally.failed > 0 ? EXIT.failed : EXIT.ok;
}
