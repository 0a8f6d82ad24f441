import { sayIn, translate, type Language, type Say } from '../../resources/translations';
import { version } from '../../resources/version';
import {
  EXTENSION_KINDS,
  FILE_KINDS,
  type ExtensionKind,
  type ExtensionState,
} from '../agent/extension-state';
import { settingsAt, type WorkspaceSettings } from '../agent/workspace-settings';
import type { Report, ReportRow } from '../agent/slash-command';
import { userConfigPath } from '../config/layers';
import { problemOf } from '../errors/user-error';
import { withoutSecrets } from '../model/base-url';
import { hasCredentials, hideKeys } from '../model/providers';
import { childEnvironment } from '../workspace/child-environment';
import { runChild } from '../workspace/child-process';
import { findShell } from '../workspace/shell';
import { inspectAll, type ExtensionsPage } from './extensions';
import type { Services } from '../agent/services';

const GIT_TIMEOUT_MS = 5000;

const TONES: Record<ExtensionState['status'], ReportRow['tone']> = {
  ready: 'good',
  idle: 'good',
  starting: 'quiet',
  off: 'quiet',
  unset: 'quiet',
  waiting: 'warn',
  signIn: 'warn',
  failed: 'bad',
  partial: 'warn',
  unsupported: 'warn',
};

/** The state of everything that Cairn needs or has been given. It starts servers to see that they work, and asks no model. */
export async function examine(
  services: Services,
  folder: string | null,
  language: Language,
): Promise<Report> {
  const say = sayIn(language);
  const title = `Cairn ${version}`;
  const failed =
    (name: string) =>
    (error: unknown): ReportRow => ({
      name,
      tone: 'bad',
      notes: [translate(language, problemOf(error).message)],
    });

  const settings = await settingsAt(services, folder).catch(failed(say('settings.title')));
  if (!('config' in settings)) return { title, sections: [{ rows: [settings] }] };

  const { warnings, untrusted } = await services.loadConfig(settings.folder);
  const unread = new Set(settings.extensions.broken.map(({ message }) => translate(language, message)));
  const notes = [...warnings, ...(untrusted ? [untrusted.message] : [])]
    .map((each) => translate(language, each))
    .filter((note) => !unread.has(note));

  const [model, git, sandbox, page] = await Promise.all([
    modelRow(services, settings, language).catch(failed(say('cost.model'))),
    gitRow(services, settings, say),
    services.sandbox.status(),
    inspectAll(services, settings, true),
  ]);
  const rows: ReportRow[] = [
    {
      name: say('settings.title'),
      value: userConfigPath(services.home),
      notes,
      tone: notes.length > 0 ? 'warn' : 'good',
    },
    model,
    { name: say('report.shell'), value: findShell(services.env).name, tone: 'good' },
    git,
    sandbox.isAvailable
      ? { name: say('sandboxStatus.title'), value: say('extensions.status.ready'), tone: 'good' }
      : { name: say('sandboxStatus.title'), notes: [translate(language, sandbox.reason)], tone: 'warn' },
  ];

  const sections = [{ rows }, ...extensionSections(page, EXTENSION_KINDS, language, 'briefly')];
  return JSON.parse(
    JSON.stringify({ title, sections }, (_, value: unknown) =>
      typeof value === 'string' ? hideKeys(value, settings.keys) : value,
    ),
  ) as Report;
}

async function modelRow(
  services: Services,
  { config }: WorkspaceSettings,
  language: Language,
): Promise<ReportRow> {
  const say = sayIn(language);
  const { name, endpoint, facts } = await services.openModel(config, null);
  const advice = await facts.advice();
  const notes = [
    withoutSecrets(endpoint.baseUrl),
    ...(hasCredentials(endpoint) ? [] : [say('report.noKey')]),
    ...(advice ? [translate(language, advice)] : []),
  ];
  return { name: say('cost.model'), value: name, notes, tone: advice ? 'warn' : 'good' };
}

async function gitRow({ home, env }: Services, { keys }: WorkspaceSettings, say: Say): Promise<ReportRow> {
  let printed = '';
  const exit = await runChild('git', ['--version'], {
    cwd: home,
    env: childEnvironment(env, keys),
    signal: AbortSignal.timeout(GIT_TIMEOUT_MS),
    onOutput: (text) => (printed += text),
  }).catch(() => undefined);

  return exit?.code === 0
    ? { name: 'git', value: printed.trim().replace(/^git version /, ''), tone: 'good' }
    : { name: 'git', notes: [say('report.noGit')], tone: 'warn' };
}

/** Briefly, the Markdown files that are in order share one line. */
export function extensionSections(
  { states, problems }: ExtensionsPage,
  kinds: readonly ExtensionKind[],
  language: Language,
  how?: 'briefly',
): Report['sections'] {
  const say = sayIn(language);

  const rowOf = ({
    name,
    status,
    origin,
    description,
    runs,
    detail,
    provides,
    unhonoured = [],
  }: ExtensionState): ReportRow => ({
    name,
    value: say(`extensions.status.${status}`),
    tone: TONES[status],
    notes: [
      detail && translate(language, detail),
      description,
      ...(status === 'unset'
        ? []
        : [runs, provides?.length ? say('extensions.provides', { count: provides.length }) : '']),
      origin?.owner === 'built-in' ? '' : origin?.path,
      ...(status === 'off' || status === 'unsupported' ? [] : unhonoured).map(
        ({ name: part, path, reason }) => {
          const file = path === origin?.path ? '' : ` (${path})`;
          return `${part}: ${translate(language, reason)}${file}`;
        },
      ),
    ].flatMap((note) => note || []),
  });

  const sections = kinds.flatMap((kind) => {
    const all = states.filter((state) => state.kind === kind);
    if (all.length === 0 && FILE_KINDS.some((each) => each === kind)) return [];

    const isMarkdown = ['skill', 'command', 'agent'].includes(kind);
    const sound = how && isMarkdown ? all.filter(({ status }) => status === 'ready') : [];

    const rows = all.filter((state) => !sound.includes(state)).map(rowOf);
    if (sound.length > 0) rows.push({ name: sound.map(({ name }) => name).join(', '), tone: 'good' });
    if (rows.length === 0) rows.push({ name: say('report.none'), tone: 'quiet' });
    return { heading: say(`extensions.kind.${kind}`), rows };
  });

  const rows = problems.map((problem): ReportRow => ({ name: translate(language, problem), tone: 'bad' }));
  return rows.length > 0 ? [{ heading: say('extensions.unread'), rows }, ...sections] : sections;
}
