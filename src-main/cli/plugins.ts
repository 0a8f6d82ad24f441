import { setEnabled, type ExtensionState } from '../../core/agent/extension-state';
import { settingsAt, type WorkspaceSettings } from '../../core/agent/workspace-settings';
import { createEngine, type Engine } from '../../core/engine';
import { installPlugin, type PluginSource, Plugins } from '../../core/features/plugins';
import { inspectAll } from '../../core/view-models/extensions';
import { translate } from '../../resources/translations';
import { visibleText } from '../../resources/translations/visible-text';
import { EXIT, usageError, type ExitCode } from './exit-code';
import { inWords, print, printJson, say, tell } from './terminal';

interface Found {
  engine: Engine;
  feature: Plugins;
  settings: WorkspaceSettings;
  states: ExtensionState[];
}

/** `cairn plugins list`. It runs no plugin's code. */
export function listPlugins({ json }: { json?: boolean }): Promise<void> {
  return withPlugins(async ({ settings, states }) => {
    const rows = states.map(({ name, status, description, detail, origin, unhonoured = [] }) => {
      const { source = '', version } =
        settings.extensions.plugins.find(({ path }) => path === origin?.path) ?? {};
      return { name, status, source, version, description, path: origin?.path, detail, unhonoured };
    });
    if (json)
      return printJson(
        rows.map((row) => ({
          ...row,
          detail: row.detail && translate('en', row.detail),
          unhonoured: row.unhonoured.map((part) => ({ ...part, reason: translate('en', part.reason) })),
        })),
      );

    const width = Math.max(...rows.map(({ name }) => name.length));
    for (const { name, status, source, description = '', detail, unhonoured } of rows) {
      print(tableRow(`${name.padEnd(width)}  ${status.padEnd(7)}  ${source.padEnd(9)}  ${description}`));
      if (detail) print(tableRow(`${''.padEnd(width)}  ${inWords(detail)}`));
      for (const part of unhonoured)
        print(tableRow(`${''.padEnd(width)}  ${part.name}: ${inWords(part.reason)}`));
    }
  });
}

/** `cairn plugins install`. */
export function install(source: PluginSource): Promise<ExitCode> {
  return withPlugins(async ({ engine }) => {
    const result = await installPlugin(engine, source);
    if (result.outcome !== 'choose') {
      tell(say(`plugin.${result.outcome}`, { name: result.name }));
      return EXIT.ok;
    }

    tell(say('cli.plugins.choose'));
    for (const { name, description = '' } of result.plugins) print(tableRow(`${name}  ${description}`));
    return EXIT.usage;
  });
}

/** `cairn plugins enable`, `disable` and `remove`. */
export function changePlugin(action: 'enable' | 'disable' | 'remove', name: string): Promise<void> {
  return withPlugins(async ({ engine, feature, settings, states }) => {
    const state = states.find((each) => each.name.toLowerCase() === name.toLowerCase());
    if (!state)
      throw usageError('plugin.unknown', { name, names: states.map((each) => each.name).join(', ') });

    if (action !== 'remove') await setEnabled(engine.home, state, action === 'enable');
    // For one that cannot be removed, this says why.
    else if (!state.actions?.includes(action)) await feature.act(settings, state, action);
    else
      await engine.call('extension.act', { folder: process.cwd(), kind: 'plugin', name: state.name, action });
    tell(say(`cli.plugins.${action}d`, { name: state.name }));
  });
}

async function withPlugins<T>(work: (found: Found) => Promise<T>): Promise<T> {
  const engine = await createEngine({ env: process.env });

  try {
    const feature = engine.features.find((each) => each instanceof Plugins);
    if (!feature) throw new Error('The engine has no plugins feature');

    const settings = await settingsAt(engine, process.cwd());
    const { states } = await inspectAll(engine, settings);
    return await work({ engine, feature, settings, states: states.filter(({ kind }) => kind === 'plugin') });
  } finally {
    await engine.close();
  }
}

/** Keeps the spaces that line the columns up. */
function tableRow(text: string): string {
  return visibleText(text.replace(/[\r\n]+/g, ' ')).trimEnd();
}
