import { translate } from '../../../resources/translations';
import { searchChecks } from '../../agent/gate/call-limits';
import type { ExtensionAction, ExtensionState } from '../../agent/extension-state';
import { perTurn, type Turn } from '../../agent/turn';
import type { Feature } from '../../agent/feature';
import type { Purpose } from '../../agent/programs/placement';
import type { RunningCall } from '../../agent/call-hooks';
import { settingsOf, type WorkspaceSettings } from '../../agent/workspace-settings';
import { problemOf } from '../../errors/user-error';
import { isInside } from '../../files/real-path';
import { folderPolicy } from '../../permissions/folder-policy';
import { judge, type Policy } from '../../permissions/policy';
import { ruleCovers } from '../../permissions/rules';
import type { Session } from '../../session/session';
import type { Tool, ToolResult } from '../../tools/tool';
import { childEnvironment } from '../../workspace/child-environment';
import type { ExtensionServices } from '../../agent/services';
import { languageOf, serverEntries, type ServerEntry } from './definitions';
import type { Finding } from './diagnostics';
import { describeNewErrors, watchEdit } from './edit-check';
import { launchOf, programOf, type Launch } from './launch';
import { lspTool } from './lsp-tool';
import { RunningServers, type Placed } from './running-servers';
import { stateOf } from './server-state';

/** Of one call. More than this is a sweep, which a compiler checks better. */
const MAX_EDITED = 10;

interface Declared {
  entry: ServerEntry;
  /** Missing where it is off, waiting, broken or not installed. */
  launch?: Launch;
}

/** What is found out before an `lsp` call. */
interface Prepared {
  declared: Declared[];
  isTrusted: boolean;
  purpose: Purpose;
  /** The servers that the program gate asks about, so that the call need not ask as well. */
  unapproved: Launch[];
}

/**
 * The `lsp` tool, and news of the errors that an edit brings. A server runs the project's code, so it starts only
 * in a folder that the user has trusted, under a rule that allows `lsp`, or once the gate has passed it in that session.
 */
export class LanguageServers implements Feature {
  readonly tools: Tool[];

  private readonly servers: RunningServers;
  private readonly prepared = new WeakMap<Session, Prepared>();
  private readonly approved = new WeakMap<Session, Set<string>>();
  private readonly hasServer = new WeakMap<Session, boolean>();
  private readonly news = perTurn((): Finding[] => []);

  constructor(private readonly services: ExtensionServices) {
    this.servers = new RunningServers(services.programs, () => services.extensionEvents.emit('changed'));
    const preparedFor = (session: Session): Prepared => {
      const prepared = this.prepared.get(session);
      if (!prepared) throw new Error('The call was not prepared');
      return prepared;
    };
    const declaredFor = (session: Session): Declared[] => this.prepared.get(session)?.declared ?? [];

    this.tools = [
      lspTool(this.servers, {
        hasAny: (session) => this.hasServer.get(session) ?? false,
        launchFor: (session, path) => launchFor(declaredFor(session), path),
        whyNone: (session, path) => this.whyNone(declaredFor(session), path),
        place: (session, launch) => this.place(launch, preparedFor(session).purpose),
        needsApproval: (session, launch) =>
          !preparedFor(session).isTrusted &&
          !this.isApproved(session, launch) &&
          !preparedFor(session).unapproved.includes(launch),
        noteApproved: (session, { version }) => {
          // Trust can be lost, and is no approval that outlasts it.
          if (this.prepared.get(session)?.isTrusted) return;
          this.approved.set(
            session.root,
            (this.approved.get(session.root) ?? new Set<string>()).add(version),
          );
        },
      }),
    ];
  }

  async beforeTurn(turn: Turn): Promise<void> {
    this.retireUnwanted(turn);
    const isInstalled = (await this.find(turn)).some(({ launch }) => launch);
    this.hasServer.set(turn.session, isInstalled);
  }

  async beforeCall(turn: Turn, tool: Tool): Promise<undefined> {
    if (!this.tools.includes(tool)) return;

    const { session, signal } = turn;
    const settings = settingsOf(turn);
    const declared = await this.find(turn);
    const launches = session.state.mode === 'plan' ? [] : declared.flatMap(({ launch }) => launch ?? []);
    const placed = await Promise.all(launches.map((launch) => this.place(launch, { settings })));

    this.prepared.set(session, {
      declared,
      isTrusted: isTrusted(turn),
      purpose: { settings, signal },
      unapproved: placed.flatMap(({ launch, placement }) =>
        placement.where === 'unapproved' ? [launch] : [],
      ),
    });
  }

  async aroundEffects(turn: Turn, { touches }: RunningCall): Promise<(() => Promise<void>) | undefined> {
    const { session, workspace, signal } = turn;
    const written = touches.flatMap(({ kind, target }) =>
      kind === 'write' && isInside(workspace, target) ? [target] : [],
    );
    const entries =
      written.length > 0
        ? serverEntries(turn).filter((entry) => written.some((path) => takes(entry, path)))
        : [];
    if (entries.length === 0) return undefined;

    const policy = await this.policyIn(turn, session.root.state.grants);
    const leave = leaveIn(turn, policy);
    if (leave === 'never' || (leave === 'ask' && !this.approved.has(session.root))) return undefined;

    const declared = await this.find(turn, entries);
    const checks = declared.flatMap(({ launch }) => {
      if (!launch || (leave === 'ask' && !this.isApproved(session, launch))) return [];

      const paths = [...new Set(written)]
        .filter((path) => launchFor(declared, path) === launch)
        .slice(0, MAX_EDITED);
      if (paths.length === 0) return [];

      // An edit is no reason to ask about a server. One that may not start reports nothing.
      const placing = this.place(launch, { settings: turn });
      return [placing.then((placed) => watchEdit(this.servers, { placed, paths, signal }))];
    });
    const finishes = await Promise.all(checks);

    return async () => {
      const errors = (await Promise.all(finishes.map((finish) => finish()))).flat();
      const { mayRead } = searchChecks(policy, 'lsp');
      for (const error of errors) if (mayRead(error.path)) this.news(turn).push(error);
    };
  }

  afterCall(turn: Turn, _call: unknown, result: ToolResult): ToolResult {
    const errors = this.news(turn).splice(0);
    if (errors.length === 0) return result;
    return { ...result, output: `${result.output}\n\n${describeNewErrors(errors, turn.workspace)}` };
  }

  async inspect(settings: WorkspaceSettings, probes: boolean): Promise<ExtensionState[]> {
    this.retireUnwanted(settings);
    const mayStart = await this.mayStartIn(settings);

    return Promise.all(
      (await this.find(settings)).map(async ({ entry, launch }) => {
        // To start a server for each language that Cairn knows would take long, and say little about this folder.
        if (launch && probes && mayStart && entry.origin.owner !== 'built-in')
          await this.probe(launch, settings);
        return stateOf(entry, launch, this.servers, mayStart);
      }),
    );
  }

  async act(
    settings: WorkspaceSettings,
    on: ExtensionState,
    action: ExtensionAction,
  ): Promise<true | undefined> {
    if (on.kind !== 'lsp' || action !== 'check') return undefined;

    const launch = (await this.find(settings)).find((each) => each.launch?.name === on.name)?.launch;
    if (launch && (await this.mayStartIn(settings))) {
      await this.servers.reset(launch);
      await this.probe(launch, settings);
    }
    return true;
  }

  afterDistrust(folder: string): void {
    this.servers.keepOnly(folder, []);
  }

  close(): Promise<void> {
    return this.servers.close();
  }

  private retireUnwanted(settings: WorkspaceSettings): void {
    const wanted = serverEntries(settings).filter(({ isOff, origin }) => !isOff && !origin.isWaiting);
    this.servers.keepOnly(
      settings.workspace,
      wanted.map(({ name }) => name),
    );
  }

  private async find(settings: WorkspaceSettings, entries = serverEntries(settings)): Promise<Declared[]> {
    const env = await this.services.shells.withLoginPath(childEnvironment(this.services.env, settings.keys));

    return Promise.all(
      entries.map(async (entry) => {
        if (entry.isOff || entry.origin.isWaiting) return { entry };

        return launchOf(entry, settings.workspace, env).then(
          (launch) => ({ entry, launch }),
          (error: unknown) => ({ entry: { ...entry, problem: problemOf(error).message } }),
        );
      }),
    );
  }

  /** A failure is kept, and shows in the server's state. */
  private async probe(launch: Launch, settings: WorkspaceSettings): Promise<void> {
    const placed = await this.place(launch, { settings });
    await this.servers.use(placed, new AbortController().signal, async () => {}).catch(() => {});
  }

  private async place(launch: Launch, purpose: Purpose): Promise<Placed> {
    return { launch, placement: await this.services.programs.place(programOf(launch), purpose) };
  }

  private isApproved(session: Session, { version }: Launch): boolean {
    return this.approved.get(session.root)?.has(version) ?? false;
  }

  private async mayStartIn(settings: WorkspaceSettings): Promise<boolean> {
    return settings.folder !== null && leaveIn(settings, await this.policyIn(settings, [])) === 'always';
  }

  /** In the default mode whatever the session's is, since no mode says anything about trusting a folder. */
  private async policyIn(settings: WorkspaceSettings, grants: string[]): Promise<Policy> {
    const policy = await folderPolicy(this.services, settings, settings.workspace, 'normal');
    return { ...policy, allow: [...policy.allow, ...grants] };
  }

  private whyNone(declared: Declared[], path: string): string {
    const reasons = declared
      .filter(({ entry }) => takes(entry, path))
      .map(({ entry }) => stateOf(entry, undefined, this.servers, false))
      .map(({ name, status, detail }) => `${name}: ${detail ? translate('en', detail) : `It is ${status}.`}`);

    if (reasons.length === 0)
      return 'No language server is set up for this kind of file; lspServers in the config adds one.';
    return `No language server can be used. ${reasons.join(' ')}`;
  }
}

function takes({ definition }: ServerEntry, path: string): boolean {
  return definition !== undefined && languageOf(definition, path) !== undefined;
}

function launchFor(declared: Declared[], path: string): Launch | undefined {
  return declared.find(({ entry, launch }) => launch && takes(entry, path))?.launch;
}

function isTrusted({ folder, extensions }: WorkspaceSettings): boolean {
  return folder !== null && extensions.isTrusted;
}

/** Whether a server may start here with no call to ask about. */
function leaveIn(settings: WorkspaceSettings, policy: Policy): 'always' | 'ask' | 'never' {
  const touch = { kind: 'undeclared', target: '' } as const;
  const { decision } = judge(policy, 'lsp', [touch]);
  if (decision !== 'ask') return decision === 'allow' ? 'always' : 'never';

  const subject = { ...policy, tool: 'lsp', touch };
  return isTrusted(settings) && !policy.ask.some((rule) => ruleCovers(rule, 'restrict', subject))
    ? 'always'
    : 'ask';
}
