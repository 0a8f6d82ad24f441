import type { ExtensionKind } from '../../agent/extension-state';
import type { ActionCommand, Outcome, Report, SettingsPage } from '../../agent/slash-command';
import { userConfigPath } from '../../config/layers';
import { withoutSecrets } from '../../model/base-url';
import { listProviders } from '../../model/providers';
import { examine, extensionSections } from '../doctor';
import { inspectAll } from '../extensions';
import type { ViewServices } from '../view-services';
import { action, listOf, type Call } from './action';

const RULE_LISTS = ['deny', 'ask', 'allow'] as const;

/** How Cairn is set up. A window opens the page of the settings. */
export function setUpReports(services: ViewServices): ActionCommand[] {
  const { home, env, projects, memories, features } = services;

  const extensions =
    (page: SettingsPage, ...kinds: ExtensionKind[]) =>
    async ({ settings, language, say }: Call): Promise<Outcome & { report: Report }> => ({
      show: `settings:${page}`,
      report: {
        title: say(`settings.${page}`),
        sections: extensionSections(await inspectAll(services, settings), kinds, language),
      },
    });

  const config = ({ settings, say }: Call): Outcome => {
    const providers = listProviders(settings.config, env).map(({ name, baseUrl }) => ({
      name,
      value: withoutSecrets(baseUrl),
    }));
    const rows = [
      { name: say('report.file'), value: userConfigPath(home) },
      { name: say('cost.model'), value: settings.config.model ?? say('report.none') },
      { name: say('settings.mode'), value: say(`mode.${settings.config.permissions.mode}`) },
    ];
    return { show: 'settings:models', report: listOf(say('settings.title'), [...rows, ...providers]) };
  };

  return [
    action('config', config),
    action('settings', config),
    action('doctor', async ({ settings, language }) => ({
      report: await examine(services, settings.folder, language),
    })),

    action('mcp', extensions('mcp', 'mcp')),
    action('skills', extensions('skills', 'skill')),
    action('agents', async (call) => {
      // They share the skills' page, but not its title.
      const { show, report } = await extensions('skills', 'agent')(call);
      return { show, report: { ...report, title: call.say('extensions.kind.agent') } };
    }),
    action('hooks', extensions('hooks', 'hook')),
    action('plugins', extensions('plugins', 'plugin')),

    action('tools', async (call) => {
      const { report } = await extensions('tools', 'tool', 'lsp', 'mcp')(call);
      const names = features.flatMap(({ tools = [] }) => tools.map(({ name }) => name)).sort();
      const own = { heading: call.say('extensions.owner.built-in'), rows: [{ name: names.join(', ') }] };
      return { report: { ...report, sections: [own, ...report.sections] } };
    }),

    action('permissions', async ({ settings, session, say }) => {
      const granted = [...(await projects.get(settings.workspace)).grants, ...(session?.state.grants ?? [])];
      const rows = [
        ...RULE_LISTS.flatMap((name) => settings.config.permissions[name].map((value) => ({ name, value }))),
        ...granted.map((value) => ({ name: say('settings.grants'), value })),
      ];
      return {
        show: 'settings:permissions',
        report: listOf(say('settings.permissions'), rows, say('report.none')),
      };
    }),

    action('memory', async ({ settings, say }) => {
      const rows = (await memories.visibleIn(settings.folder)).map(({ name, description }) => ({
        name,
        value: description,
      }));
      return { show: 'settings:memory', report: listOf(say('settings.memory'), rows, say('report.none')) };
    }),

    action('worktree', async ({ say }) => {
      const rows = Object.entries(await projects.all()).flatMap(([path, { worktree }]) =>
        worktree ? [{ name: worktree.branch, value: path, notes: [worktree.project] }] : [],
      );
      return {
        show: 'settings:worktrees',
        report: listOf(say('settings.worktrees'), rows, say('report.none')),
      };
    }),
  ];
}
