import { modeInForce } from '../../config/other-agents/mode-limits';
import type { Environment } from '../../config/home';
import { programVariables } from '../../config/other-agents/choices';
import { withoutSecrets } from '../../config/secret-variables';
import { isInside } from '../../files/real-path';
import { confinementOf } from '../../permissions/confinement';
import { changesNothing } from '../../permissions/effects';
import { rootOf } from '../../permissions/extra-folders';
import { folderPolicy } from '../../permissions/folder-policy';
import { judge, type Policy } from '../../permissions/policy';
import type { Confined, Launch } from '../../sandbox/sandbox';
import type { Session } from '../../session/session';
import type { SessionStore } from '../../session/session-store';
import {
  runChild,
  startChild,
  type ChildExit,
  type ChildOptions,
  type StartedChild,
} from '../../workspace/child-process';
import type { RunningCall } from '../call-hooks';
import { firstAnswer, type Feature } from '../feature';
import type { GateServices } from '../gate/tool-call';
import type { Turn } from '../turn';
import { settingsOf } from '../workspace-settings';
import { ChangedFolders } from './changed-folders';
import { changeableIn, insideFolders, isExposed, mayChangeUnasked } from './exposure';
import { refusalOf, siteOf, type Placement, type Purpose } from './placement';
import { namedPaths, scriptFolders, stampOf, withoutChangeable, type Program } from './program';
import { askAboutProgram, judgeProgram } from './program-question';

type ProgramServices = GateServices & { sessions: SessionStore };

/**
 * The one rule for what Cairn starts by itself: hooks, servers, plugins' code. Once the agent can change a folder
 * without a question, or ever has, they run in the sandbox. Where there is none, the user is asked.
 */
export class ProgramGate implements Feature {
  readonly stage = 'setUp';
  private readonly changed: ChangedFolders;
  private readonly answers = new WeakMap<Session, Map<string, Promise<boolean>>>();
  private readonly unattended = new WeakMap<Session, boolean | undefined>();

  /** What runs outside only for as long as no more is changed, each with the way to stop it. */
  private readonly outside = new Set<{ placement: Placement; stop(): unknown }>();
  private unwatch?: () => void;

  constructor(private readonly services: ProgramServices) {
    this.changed = new ChangedFolders(services.home);
  }

  beforeTurn({ session, isUnattended }: Turn): void {
    this.unattended.set(session, isUnattended);
  }

  /** Before a change that nobody was asked about, this records its folders and stops what could run their code. */
  async aroundEffects(turn: Turn, { touches, folders, isApproved }: RunningCall): Promise<undefined> {
    const { workspace } = turn;
    const reached = (isApproved ? [] : touches).flatMap((touch) => {
      if (touch.kind === 'command' && !changesNothing(touch)) return [workspace, ...folders];
      return touch.kind === 'write' ? (rootOf({ workspace, folders }, touch.target) ?? []) : [];
    });
    if (reached.length === 0) return;

    // A worktree's branch is there to be merged. One that is kept apart reaches its project only through a review.
    const worktree = reached.includes(workspace) && (await this.services.projects.worktreeAt(workspace));
    if (worktree && !worktree.isApart) reached.push(worktree.project);
    if (await this.changed.add(reached)) await this.stopOutdated();
    await this.stopBypassing(turn, reached);
  }

  /** Before a copy's files go into a folder: what nobody was asked about in the one is then in the other. */
  async carryChanges(copy: string, folder: string): Promise<void> {
    const isChanged = (await this.changed.all()).includes(copy);
    if (isChanged && (await this.changed.add([folder]))) await this.stopOutdated();
  }

  close(): Promise<void> {
    this.unwatch?.();
    return Promise.resolve();
  }

  /** Decides where a program runs, and asks the user if it must and can. */
  async place(program: Program, purpose: Purpose): Promise<Placement> {
    const { settings, signal, isBeforeCalls } = purpose;
    const session = settings.sessionId ? await this.services.sessions.get(settings.sessionId) : undefined;
    const mode = modeInForce(settings, session?.state.mode ?? settings.config.permissions.mode);
    const given = {
      program,
      purpose: { ...purpose, settings: settingsOf(settings) },
      launch: program.launch,
    };
    if (mode === 'bypass') return { ...given, where: 'allowed' };

    const own = await folderPolicy(this.services, settings, settings.workspace, mode, session?.state.folders);
    // The user's own rule for a program also holds in a worktree that is kept apart, which drops other rules.
    const allow = [...own.allow, ...settings.config.permissions.allow, ...(session?.state.grants ?? [])];
    const policy = { ...own, allow };
    const roots = await this.changeableFolders(policy, !isBeforeCalls && mayChangeUnasked(policy));
    const isChangeable = changeableIn(policy, roots);

    const paths = roots.length > 0 ? await namedPaths(program) : [];
    const named = (
      await Promise.all(paths.map(async (path) => ((await isChangeable(path)) ? [path] : [])))
    ).flat();
    const stamp = await stampOf(named);
    const target = stamp ? `${program.id} ${stamp}` : program.id;

    const at = (where: Placement['where'], launch = program.launch): Placement => ({
      ...given,
      where,
      launch,
      grounds: { policy, paths, target },
    });
    const outside = async (where: Placement['where'], launch: Launch): Promise<Placement> =>
      at(
        where,
        roots.length > 0 ? { ...launch, env: await withoutChangeable(launch.env, isChangeable) } : launch,
      );

    const rulings = [program.id, target].map((each) => judgeProgram(policy, each).decision);
    const isDenied = rulings.includes('deny');
    if (rulings.includes('allow') && !isDenied) return at('allowed');
    if (named.length === 0 && !isExposed(policy, roots)) return outside('untouched', program.launch);

    const harmless = await program.harmless?.(isChangeable, named);
    if (harmless) return outside('harmless', harmless);
    if ((await this.services.sandbox.status()).isAvailable) return at('sandbox');
    if (!session || isDenied) return at('unapproved');

    const answers = this.answers.get(session) ?? new Map<string, Promise<boolean>>();
    this.answers.set(session, answers);
    if (signal && !answers.has(target)) {
      const isUnattended = this.unattended.get(session);
      const question = { program, target, policy, session, keys: settings.keys, signal, isUnattended };
      const asking = askAboutProgram(question, this.services);
      answers.set(target, asking);
      asking.catch(() => answers.delete(target));
    }
    return at((await answers.get(target)) ? 'allowed' : 'unapproved');
  }

  /**
   * Gives what to start, or throws if nothing may be. Call its `release` when the process has ended. Until then,
   * `stop` is called if the agent is about to change what the program may run.
   */
  async prepare(placement: Placement, stop: () => unknown): Promise<Confined> {
    const { where, program, launch, grounds } = placement;
    if (where === 'unapproved') throw refusalOf(program);
    if (where === 'sandbox' && grounds) return this.confine(placement, grounds);

    const held = { placement, stop };
    this.unwatch ??= this.watchOtherProcesses();
    this.outside.add(held);

    // A change may have begun since it was placed.
    const latest = await this.placeAgain(placement);
    if (latest.where === where)
      return { ...launch, setAside: [], release: async () => (this.outside.delete(held), []) };

    this.outside.delete(held);
    return this.prepare(latest, stop);
  }

  /** Runs a program to its end, as `prepare` says. `onOutdated` must stop it. */
  async run(
    placement: Placement,
    options: Omit<ChildOptions, 'cwd' | 'env'>,
    onOutdated: () => void = () => {},
  ): Promise<ChildExit & { refusedHosts: string[] }> {
    const prepared = await this.prepare(placement, onOutdated);
    const { program, args, cwd, env } = prepared;
    try {
      const exit = await runChild(program, args, { ...options, cwd, env });
      return { ...exit, refusedHosts: await prepared.release() };
    } finally {
      await prepared.release();
    }
  }

  /** Starts a program that stays, as `prepare` says. */
  async start(placement: Placement, stop: () => unknown): Promise<StartedChild> {
    const prepared = await this.prepare(placement, stop);
    const child = startChild(prepared.program, prepared.args, prepared);

    // What the sandbox cannot tidy away is no fault of the program's.
    const exited = child.exited.finally(() => prepared.release().catch(() => {}));
    const gone = exited.then(
      () => {},
      () => {},
    );
    return { ...child, exited, stop: () => child.stop().then(() => gone) };
  }

  /** For finding one of the computer's own programs, such as a browser, and not the agent's file of that name. */
  async withoutChanged(env: Environment): Promise<Environment> {
    return withoutChangeable(env, insideFolders(await this.changed.all()));
  }

  /** Where it would run now. This asks nobody. */
  placeAgain({ program, purpose }: Placement): Promise<Placement> {
    return this.place(program, { ...purpose, signal: undefined });
  }

  private watchOtherProcesses(): () => void {
    return this.changed.watch(() => this.stopOutdated());
  }

  private async stopOutdated(): Promise<void> {
    const stops = [...this.outside].map(async (held) => {
      const latest = await this.placeAgain(held.placement).catch(() => undefined);
      if (!latest || (latest.where !== 'allowed' && siteOf(latest) !== siteOf(held.placement)))
        await held.stop();
    });
    await Promise.all(stops);
  }

  /** What `bypass` has started stays for other sessions and other modes, which have given it no such leave. */
  private async stopBypassing({ session }: Turn, reached: string[]): Promise<void> {
    const stops = [...this.outside].map(async (held) => {
      const { program, purpose, grounds } = held.placement;
      const { workspace } = purpose.settings;
      if (grounds || program.joinsSession || !reached.includes(workspace)) return;

      const settings = { ...purpose.settings, sessionId: session.root.id };
      if ((await this.place(program, { settings })).where !== 'allowed') await held.stop();
    });
    await Promise.all(stops);
  }

  private async changeableFolders({ workspace, folders }: Policy, mayChange: boolean): Promise<string[]> {
    const changed = await this.changed.all();
    if (mayChange) return [...changed, workspace, ...folders];

    // A worktree starts with its project's commits, which may be the agent's.
    const project = changed.length > 0 ? await this.services.projects.originOf(workspace) : workspace;
    return changed.includes(project) ? [...changed, workspace] : changed;
  }

  private async confine(
    { program, launch, purpose }: Placement,
    { policy, paths }: NonNullable<Placement['grounds']>,
  ): Promise<Confined> {
    const working = [policy.workspace, ...policy.folders];
    const own = [...(program.readable ?? []), ...(await scriptFolders(paths, policy))];
    const readable = own.filter((path) => !rootOf(policy, path) && !isInside(path, policy.userHome));

    // It keeps the secrets that its own definition or the user gives it, and none that it would only inherit.
    const inherited = { ...this.services.env, ...programVariables(purpose.settings.extensions) };
    const added = Object.keys(launch.env).filter((name) => launch.env[name] !== inherited[name]);
    const given = [...added, ...(program.variables ?? []), ...purpose.settings.config.permissions.variables];

    return this.services.sandbox.confine(
      {
        ...confinementOf({ ...policy, stateFiles: program.stateFiles }),
        readOnly: program.onlyReads
          ? working
          : await firstAnswer(this.services.features, (each) =>
              each.irreplaceableIn?.(purpose.settings, policy.folders),
            ),
        sessionId:
          (program.joinsSession && purpose.settings.sessionId) || `${program.id} ${policy.workspace}`,
        allowsHost: async (target) => judge(policy, '', [{ kind: 'host', target }]).decision === 'allow',
      },
      { ...launch, env: withoutSecrets(launch.env, given) },
      { readable, writable: program.writable },
    );
  }
}
