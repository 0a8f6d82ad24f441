import { exactDollarText, spendText } from '../../../resources/translations/cost-text';
import type { ActionCommand, ReportRow } from '../../agent/slash-command';
import { totalOf } from '../../agent/token-budget';
import type { Spend } from '../../model/usage';
import { changesIn, folderOf, nameIn, readChangeRecord } from '../../features/history';
import type { Services } from '../../agent/services';
import { action, listOf, sessionAction, type Call } from './action';

const MAX_FILES = 200;

const CONTEXT_PARTS = ['system', 'tools', 'messages', 'results'] as const;
const USAGE_PARTS = ['input', 'cacheRead', 'cacheWrite', 'output'] as const;

/** What is to be known of the open session. */
export function sessionReports({ shells }: Services): ActionCommand[] {
  return [
    action('status', (call) => {
      const { settings, session, say } = call;
      const { config } = settings;
      const { title, mode = config.permissions.mode, model, effort, spend, folders } = session?.state ?? {};

      const rows: ReportRow[] = [
        ...(session ? [{ name: say('report.session'), value: title, notes: [session.id] }] : []),
        { name: say('report.folder'), value: settings.folder ?? say('report.none'), notes: folders },
        { name: say('cost.model'), value: model?.model ?? config.model ?? say('report.none') },
        { name: say('report.mode'), value: say(`mode.${mode}`) },
        { name: say('report.effort'), value: say(`effort.${effort ?? config.effort ?? 'usual'}`) },
        ...(spend ? [{ name: say('cost.title'), value: costOf(spend, call) }] : []),
      ];
      return { report: listOf(say('report.status'), rows) };
    }),

    sessionAction('context', ({ session, say, language }) => {
      const { context } = session.state;
      const count = (tokens: number): string => tokens.toLocaleString(language);
      if (!context) return { report: listOf(say('context.title'), [], say('report.none')) };

      const tokens = count(totalOf(context));
      const total = context.window
        ? say('context.used', { tokens, window: count(context.window) })
        : say('context.tokens', { tokens });
      const rows = CONTEXT_PARTS.map((part) => ({
        name: say(`context.${part}`),
        value: count(context[part]),
      }));
      return { report: listOf(say('context.title'), [...rows, { name: say('cost.total'), value: total }]) };
    }),

    sessionAction('cost', (call) => {
      const { session, say, language } = call;
      const { spend, spendByModel } = session.state;
      const rowOf = (name: string, each: Spend): ReportRow => ({
        name,
        value: costOf(each, call),
        notes: [
          USAGE_PARTS.map(
            (part) => `${say(`cost.${part}`)} ${each.usage[part].toLocaleString(language)}`,
          ).join(' · '),
        ],
      });
      const rows = spendByModel.map((each) => rowOf(`${each.model} · ${each.provider}`, each));
      return {
        report: listOf(
          say('cost.title'),
          rows.length === 1 ? rows : [...rows, rowOf(say('cost.total'), spend)],
        ),
      };
    }),

    sessionAction('todos', ({ session, say }) => {
      const rows = session.state.todos.map(({ status, content }) => ({
        name: say(`todos.${status}`),
        value: content,
      }));
      return { report: listOf(say('todos.title'), rows, say('todos.empty')) };
    }),

    sessionAction('tasks', ({ session, say }) => {
      const rows = shells
        .tasks(session.id)
        .map(({ status, identity }) => ({ name: say(`status.${status}`), value: identity.line }));
      return { report: listOf(say('tasks.title'), rows, say('report.none')) };
    }),

    sessionAction('diff', async ({ session, say }) => {
      const folder = await folderOf(session);
      const changed = changesIn(await readChangeRecord(session));
      const rows = changed.slice(0, MAX_FILES).map(({ path, first, last, movedFrom }): ReportRow => {
        if (movedFrom)
          return {
            name: say('changes.moved'),
            value: `${nameIn(folder, movedFrom)} → ${nameIn(folder, path)}`,
          };
        const kind = last ? 'changed' : 'removed';
        return { name: say(`report.${first ? kind : 'added'}`), value: nameIn(folder, path) };
      });
      if (changed.length > MAX_FILES)
        rows.push({ name: say('report.more', { count: changed.length - MAX_FILES }) });
      return { show: 'changes', report: listOf(say('changes.title'), rows, say('changes.empty')) };
    }),
  ];
}

function costOf(spend: Spend, { say }: Call): string {
  return spendText(spend, exactDollarText) ?? say('cost.unknown');
}
