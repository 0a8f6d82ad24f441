import { setEnabled, type ExtensionState } from '../../core/agent/extension-state';
import { settingsAt, type WorkspaceSettings } from '../../core/agent/workspace-settings';
import { createEngine, type Engine } from '../../core/engine';
import {
  addMarketplace,
  browseMarketplaces,
  installPlugin,
  type PluginSource,
  Plugins,
  refreshMarketplace,
  removeMarketplace,
  type Review,
} from '../../core/features/plugins';
import { inspectAll } from '../../core/view-models/extensions';
import { translate } from '../../resources/translations';
import { matchingOffers } from '../../resources/translations/offer-search';
import { visibleLine, visibleText } from '../../resources/translations/visible-text';
import { proxiedFetch } from './network';
import { EXIT, usageError, type ExitCode } from './exit-code';
import { askLine } from './question';
import { inWords, isInteractive, print, printJson, say, tell } from './terminal';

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
export function install({ yes, ...source }: PluginSource & { yes?: boolean }): Promise<ExitCode> {
  return withPlugins(async ({ engine }) => {
    let result = await installPlugin(engine, { ...source, accepted: yes ? undefined : '' });
    while (result.outcome === 'review') {
      if (!(await agreesTo(result, source))) {
        tell(say('cli.plugins.notInstalled'));
        return EXIT.usage;
      }
      result = await installPlugin(engine, { ...source, accepted: result.digest });
    }

    if (result.outcome !== 'choose') {
      tell(say(`plugin.${result.outcome}`, { name: result.name }));
      if (result.oldCopy) tell(say('plugin.oldCopy', { path: result.oldCopy }));
      for (const { name, reason } of result.lost ?? [])
        tell(say('plugin.lostPart', { name: visibleLine(name), detail: inWords(reason) }), 'yellow');
      return EXIT.ok;
    }

    tell(say('cli.plugins.choose'));
    for (const { name, description = '' } of result.plugins) print(tableRow(`${name}  ${description}`));
    return EXIT.usage;
  });
}

/** With no terminal, a script that names a folder or a repository has chosen those files. A marketplace's entry can point anywhere. */
async function agreesTo(review: Review, { from }: PluginSource): Promise<boolean> {
  const { name, programs, isNamesake, overwritten } = review;
  if (isNamesake) tell(say('plugin.review.namesake', { name }));
  if (overwritten.length > 0) tell(say('plugin.review.overwritten', { count: overwritten.length }));
  for (const path of overwritten) tell(`  ${visibleLine(path)}`);

  if (programs.length > 0) tell(say('plugin.review', { name }));
  for (const program of programs) {
    tell(`  ${say(`plugin.review.${program.kind}`, { name: visibleLine(program.name) })}`);
    tell(`    ${visibleLine(program.detail)}`);
  }

  const replaces = isNamesake || overwritten.length > 0;
  if (!isInteractive) return !replaces && (/[/\\:]/.test(from) || !from.includes('@'));
  return /^(y|yes|是)$/i.test((await askLine(say('cli.plugins.confirm'))) ?? '');
}

/** `cairn plugins search`. It reads only what is on disk. */
export function searchPlugins(words: string[], { json }: { json?: boolean }): Promise<void> {
  return withPlugins(async ({ engine }) => {
    const shelves = await browseMarketplaces(engine);
    const found = matchingOffers(
      shelves.flatMap(({ offers }) => offers),
      words.join(' '),
    );
    for (const { problem } of shelves) if (problem) tell(inWords(problem));
    if (json) return printJson(found);

    if (found.length === 0) tell(say(shelves.length > 0 ? 'market.noMatch' : 'cli.plugins.noMarketplaces'));
    for (const { id, state, description } of found) {
      print(tableRow(state === 'available' ? id : `${id}  (${say(`market.state.${state}`)})`));
      if (description) print(tableRow(`  ${description}`));
    }
  });
}

/** `cairn plugins marketplace list`. */
export function listMarketplaces({ json }: { json?: boolean }): Promise<void> {
  return withPlugins(async ({ engine }) => {
    const rows = (await browseMarketplaces(engine)).map(({ offers, ...shelf }) => ({
      ...shelf,
      count: offers.length,
    }));
    if (json)
      return printJson(rows.map((row) => ({ ...row, problem: row.problem && translate('en', row.problem) })));

    if (rows.length === 0) tell(say('cli.plugins.noMarketplaces'));
    for (const { name, source, kind, count, problem } of rows) {
      const note = kind === 'claude' ? `(${say('market.fromClaude')})` : '';
      print(tableRow(`${name}  ${say('market.count', { count })}  ${source}  ${note}`));
      if (problem) print(tableRow(`  ${inWords(problem)}`));
    }
  });
}

const MARKETPLACE_CHANGES = {
  add: [addMarketplace, 'market.added'],
  refresh: [refreshMarketplace, 'market.refreshed'],
  remove: [removeMarketplace, 'market.removed'],
} as const;

/** `cairn plugins marketplace add`, `refresh` and `remove`. */
export function changeMarketplace(action: keyof typeof MARKETPLACE_CHANGES, given: string): Promise<void> {
  const [change, done] = MARKETPLACE_CHANGES[action];
  return withPlugins(async ({ engine }) => tell(say(done, { ...(await change(engine, given)) })));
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
  const engine = await createEngine({ env: process.env, fetch: proxiedFetch(process.env) });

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
