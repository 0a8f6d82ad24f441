import { randomBytes } from 'node:crypto';
import { readFile, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { phrase } from '../../../resources/translations';
import { refusalOf, withSandboxHint, type Placement } from '../../agent/programs/placement';
import { ruleToFree } from '../../agent/programs/program-question';
import type { Turn } from '../../agent/turn';
import { PRIVATE_FILE } from '../../files/private-modes';
import { hideKeys } from '../../model/providers';
import type { Confine } from '../../sandbox/sandbox';
import type { Session } from '../../session/session';
import { clip } from '../../workspace/bounded-text';
import { runCommand } from '../../tools/shell/run-command';
import type { Variables } from '../../tools/shell/snapshot';
import type { Hook } from './hook-definitions';
import { ifHarmless } from './hook-program';
import { identityOf, type HookRunner, type RunnerServices, type Scene } from './hook-runner';
import { activeHooks } from './hook-states';

/** The file may start a version manager. */
const ENV_FILE_TIMEOUT_MS = 30_000;
const MAX_SHOWN = 500;

/** People write `export A=b`, `A=b` and `source .venv/bin/activate` there, so only a shell can read it. */
const READ_IN_BOURNE = `set -a; eval "$(tr -d '\\r' <"$CAIRN_ENV_FILE")"`;
const READ_IN_POWERSHELL = 'Invoke-Expression (Get-Content -Raw -LiteralPath $env:CAIRN_ENV_FILE)';

/** A variable such as `LD_PRELOAD` would be a way out, so what was set in the sandbox stays there. */
interface Exported {
  everywhere: Variables;
  inSandbox: Variables;
}

interface Started {
  /** The turn in which each hook ran, by its name and the folder. */
  turns: Map<string, number>;
  exported: Exported;
}

/** Runs each SessionStart hook once for a session in this process, also one that is added or trusted later. */
export class SessionStarts {
  private readonly started = new WeakMap<Session, Started>();

  constructor(
    private readonly runner: HookRunner,
    private readonly services: RunnerServices,
  ) {}

  async beforeTurn({ session, number, keys }: Turn): Promise<void> {
    const started = this.started.get(session.root);
    if (!started) return;

    // A subagent has a shell of its own, which starts as the session's did.
    if (session !== session.root) {
      const { shells } = this.services;
      const hide = (text: string): string => hideKeys(text, keys);
      await shells.setVariables(session, started.exported.everywhere, hide, false);
      return shells.setVariables(session, started.exported.inSandbox, hide, true);
    }

    // What a hook said has gone with a turn that was rewound, or that never began.
    for (const [key, turn] of started.turns) if (turn >= number) started.turns.delete(key);
  }

  async ensure(turn: Turn, sceneOf: (turn: Turn) => Scene): Promise<void> {
    const { session, workspace, number } = turn;
    const keyOf = ({ name }: Hook): string => `${name} ${workspace}`;
    const due = activeHooks(turn, 'SessionStart').filter(
      (hook) => !this.started.get(session)?.turns.has(keyOf(hook)),
    );
    if (due.length === 0 || turn.delegation) return;

    await this.fire(sceneOf(turn), due, session.state.step === 0 ? 'startup' : 'resume');
    for (const hook of due) this.stateOf(session).turns.set(keyOf(hook), number);
  }

  /** Each hook has a file of its own for its variables, which is read where the hook ran. */
  async fire(scene: Scene, hooks: Hook[], source: 'startup' | 'resume' | 'compact'): Promise<void> {
    const exported: Exported = { everywhere: {}, inSandbox: {} };
    const done = new Set<string>();

    for (const hook of hooks) {
      if (hook.kind === 'command' && done.has(identityOf(hook))) continue;

      const path = join(scene.session.folder, `hook-env-${randomBytes(4).toString('hex')}`);
      const variables = { CLAUDE_ENV_FILE: path, CAIRN_ENV_FILE: path };
      await writeFile(path, '', { mode: PRIVATE_FILE });

      let placement: Placement | undefined;
      const onPlaced = (placed: Placement): void => void (placement = placed);
      try {
        const occasion = {
          names: [source],
          fields: () => ({ source }),
          variables,
          writable: [path],
          onPlaced,
        };
        const { block } = await this.runner.fire(scene, [hook], occasion);
        if (placement && hook.kind === 'command') done.add(identityOf(hook));
        if (placement && (await stat(path).catch(() => undefined))?.size)
          await this.takeExports(scene, path, await this.readerOf(path, placement), exported);
        if (block) return;
      } finally {
        await rm(path, { force: true });
      }
    }
  }

  /** The file is code too: a harmless hook may have written `source .venv/bin/activate` there. */
  private async readerOf(path: string, hook: Placement): Promise<Placement> {
    if (hook.where === 'sandbox' || hook.where === 'allowed') return hook;

    const { shells, programs } = this.services;
    const { program, purpose } = hook;
    const harmless = ifHarmless(await readFile(path, 'utf8'), shells.shell, program.launch);
    return programs.place({ ...program, harmless }, purpose);
  }

  private async takeExports(
    scene: Scene,
    path: string,
    reader: Placement,
    exported: Exported,
  ): Promise<void> {
    const { shells, programs } = this.services;
    const { session, signal, settings } = scene;
    const { workspace, keys } = settings;
    const { where, program, launch } = reader;
    if (where === 'unapproved') return scene.tellUser('warning', refusalOf(program).problem.message);

    const isConfined = where === 'sandbox';
    const hide = (text: string): string => hideKeys(text, keys);
    const confine: Confine = (script, { writable }) =>
      programs.prepare(
        { ...reader, launch: script, program: { ...program, readable: [path], writable } },
        () => {},
      );
    let printed = '';

    const { code, changes } = await runCommand({
      shell: shells.shell,
      line: shells.shell.kind === 'powershell' ? READ_IN_POWERSHELL : READ_IN_BOURNE,
      cwd: workspace,
      variables: { ...exported.everywhere, ...(isConfined && exported.inSandbox) },
      env: launch.env,
      exchangeFolder: `${path}.exchange`,
      outputFolder: session.outputFolder,
      confine: isConfined ? confine : undefined,
      signal,
      timeoutMs: ENV_FILE_TIMEOUT_MS,
      onOutput: (text) => (printed = clip(printed + text, MAX_SHOWN * 10)),
    });
    signal.throwIfAborted();
    if (code !== 0) {
      const failure = phrase('hook.badEnvFile', { detail: clip(hide(printed).trim(), MAX_SHOWN) });
      scene.tellUser('warning', withSandboxHint(failure, reader));
    }

    const names = clip(Object.keys(changes?.variables ?? {}).join(', '), MAX_SHOWN);
    if (!changes || names === '') return;

    // A command's turn, such as that of /compact, has not read the shell's state.
    await shells.load(session, workspace);
    await shells.setVariables(session, changes.variables, hide, isConfined);
    for (const kept of [exported, this.stateOf(session).exported])
      Object.assign(isConfined ? kept.inSandbox : kept.everywhere, changes.variables);

    if (isConfined && session.state.mode !== 'auto')
      scene.tellUser('warning', phrase('hook.exportedInSandbox', { names, rule: ruleToFree(program.id) }));
    else scene.tellUser('info', phrase('hook.exported', { names }));
  }

  private stateOf(session: Session): Started {
    const state = this.started.get(session) ?? {
      turns: new Map(),
      exported: { everywhere: {}, inSandbox: {} },
    };
    this.started.set(session, state);
    return state;
  }
}
