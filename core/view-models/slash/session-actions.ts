import { phrase } from '../../../resources/translations';
import type { ActionCommand, Outcome, ReportRow } from '../../agent/slash-command';
import { UserError } from '../../errors/user-error';
import { forkBefore, readChangeRecord } from '../../features/history';
import type { Session } from '../../session/session';
import { MAX_TITLE } from '../../session/session-state';
import { clip } from '../../workspace/bounded-text';
import { formatSchema } from '../export-session';
import type { Services } from '../../agent/services';
import { action, listOf, oneOf, sessionAction, type Call } from './action';

const MAX_LISTED = 20;
const MAX_LINE = 200;

/** Starting, finding, naming and leaving sessions. */
export function sessionActions(services: Services): ActionCommand[] {
  const { sessions, marks } = services;

  const startAfresh = async ({ settings }: Call): Promise<Outcome> => ({
    open: null,
    choose: { workspace: settings.folder },
  });

  const resume = async ({ argument, session: current, say }: Call): Promise<Outcome> => {
    const wanted = argument.toLowerCase();
    const others = (await sessions.list()).filter((session) => session !== current);
    const found = others.filter(
      ({ id, state }) => id === wanted || state.title.toLowerCase().includes(wanted),
    );
    if (wanted && found.length === 0)
      throw new UserError('slash.noSession', { words: clip(argument, MAX_LINE) });
    if (wanted && found.length === 1) return { open: found[0]?.id };

    const rows = found.slice(0, MAX_LISTED).map(({ id, state }) => ({ name: id, value: state.title }));
    return {
      show: wanted ? undefined : 'search',
      report: listOf(say('sidebar.title'), rows, say('report.none')),
    };
  };

  return [
    action('new', startAfresh),
    action('clear', startAfresh),
    action('resume', resume, { argument: phrase('slash.resume.argument'), reachesOut: true }),
    action('search', (call) => resume(call), { reachesOut: true }),

    sessionAction(
      'rename',
      async ({ session, argument }) => {
        await session.record({
          type: 'session.changed',
          title: clip(argument.replace(/\s+/g, ' '), MAX_TITLE),
        });
        return {};
      },
      { argument: phrase('slash.rename.argument'), needsArgument: true },
    ),

    sessionAction('fork', async ({ session, say }) => {
      const title = say('rewind.forkTitle', { title: session.state.title });
      return { open: (await forkBefore(services, session, undefined, title)).id };
    }),

    sessionAction('history', async ({ session, say }) => ({
      report: listOf(say('report.history'), await turnsOf(session), say('report.none')),
    })),

    sessionAction('rewind', async ({ session, say }) => {
      const rows = [...(await turnsOf(session)), { name: say('report.howToRewind', { id: session.id }) }];
      return { show: 'rewind', report: listOf(say('report.history'), rows) };
    }),

    sessionAction('export', ({ argument }) => ({ exportAs: formatSchema.parse(argument || 'markdown') }), {
      ...oneOf(formatSchema.options, (format) => phrase(`export.${format}`)),
      givesFile: true,
    }),

    sessionAction('pin', async ({ session, say }) => ({
      said: say((await marks.toggle(session.id, 'pinned')) ? 'said.pinned' : 'said.unpinned'),
    })),
    sessionAction('archive', async ({ session, say }) => ({
      said: say((await marks.toggle(session.id, 'archived')) ? 'sidebar.wasArchived' : 'said.restored'),
    })),
    sessionAction('find', async ({ session, say }) => ({
      show: 'find',
      report: listOf(say('report.history'), await turnsOf(session), say('report.none')),
    })),
  ];
}

async function turnsOf(session: Session): Promise<ReportRow[]> {
  return (await readChangeRecord(session)).turns.flatMap(({ turn, text }) =>
    text === undefined ? [] : [{ name: String(turn), value: clip(text.replace(/\s+/g, ' '), MAX_LINE) }],
  );
}
