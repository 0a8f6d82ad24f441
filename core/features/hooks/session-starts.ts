import { randomBytes } from 'node:crypto';
import { rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { phrase } from '../../../resources/translations';
import type { Turn } from '../../agent/turn';
import type { Environment } from '../../config/home';
import { folderVariables } from '../../config/variables';
import { PRIVATE_FILE } from '../../files/private-modes';
import { hideKeys } from '../../model/providers';
import type { Session } from '../../session/session';
import type { Shells } from '../../tools/shell/shells';
import { clip } from '../../workspace/bounded-text';
import { childEnvironment } from '../../workspace/child-environment';
import { runCommand } from '../../tools/shell/run-command';
import type { Variables } from '../../tools/shell/snapshot';
import type { Hook } from './hook-definitions';
import type { HookRunner, Scene } from './hook-runner';
import { activeHooks } from './hook-states';

/** The file may start a version manager. */
const ENV_FILE_TIMEOUT_MS = 30_000;
const MAX_SHOWN = 500;

/** People write `export A=b`, `A=b` and `source .venv/bin/activate` there, so only a shell can read it. */
const READ_IN_BOURNE = `set -a; eval "$(tr -d '\\r' <"$CAIRN_ENV_FILE")"`;
const READ_IN_POWERSHELL = 'Invoke-Expression (Get-Content -Raw -LiteralPath $env:CAIRN_ENV_FILE)';

interface Started {
  /** The turn in which each hook ran, by its name and the folder. */
  turns: Map<string, number>;
  variables: Variables;
}

/** Runs each SessionStart hook once for a session in this process, also one that is added or trusted later. */
export class SessionStarts {
  private readonly started = new WeakMap<Session, Started>();

  constructor(
    private readonly runner: HookRunner,
    private readonly services: { env: Environment; shells: Shells },
  ) {}

  async beforeTurn({ session, number, keys }: Turn): Promise<void> {
    const started = this.started.get(session.root);
    if (!started) return;

    // A subagent has a shell of its own, which starts as the session's did.
    if (session !== session.root)
      return this.services.shells.setVariables(session, started.variables, (text) => hideKeys(text, keys));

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

  async fire(scene: Scene, hooks: Hook[], source: 'startup' | 'resume' | 'compact'): Promise<void> {
    if (hooks.length === 0) return;

    const path = join(scene.session.folder, `hook-env-${randomBytes(4).toString('hex')}`);
    const variables = { CLAUDE_ENV_FILE: path, CAIRN_ENV_FILE: path };
    await writeFile(path, '', { mode: PRIVATE_FILE });

    try {
      await this.runner.fire(scene, hooks, { names: [source], fields: () => ({ source }), variables });
      if ((await stat(path).catch(() => undefined))?.size) await this.takeExports(scene, path, variables);
    } finally {
      await rm(path, { force: true });
    }
  }

  private async takeExports(scene: Scene, path: string, variables: Environment): Promise<void> {
    const { env, shells } = this.services;
    const { session, signal, settings } = scene;
    const { workspace, keys } = settings;
    const hide = (text: string): string => hideKeys(text, keys);
    const folders = folderVariables(workspace);
    let printed = '';

    const { code, changes } = await runCommand({
      shell: shells.shell,
      line: shells.shell.kind === 'powershell' ? READ_IN_POWERSHELL : READ_IN_BOURNE,
      cwd: workspace,
      variables: {},
      env: { ...(await shells.withLoginPath(childEnvironment(env, keys))), ...folders, ...variables },
      exchangeFolder: `${path}.exchange`,
      outputFolder: session.outputFolder,
      signal,
      timeoutMs: ENV_FILE_TIMEOUT_MS,
      onOutput: (text) => (printed = clip(printed + text, MAX_SHOWN * 10)),
    });
    signal.throwIfAborted();
    if (code !== 0)
      scene.tellUser('warning', phrase('hook.badEnvFile', { detail: clip(hide(printed).trim(), MAX_SHOWN) }));

    const names = Object.keys(changes?.variables ?? {});
    if (!changes || names.length === 0) return;

    // A command's turn, such as that of /compact, has not read the shell's state.
    await shells.load(session, workspace);
    await shells.setVariables(session, changes.variables, hide);
    Object.assign(this.stateOf(session).variables, changes.variables);
    scene.tellUser('info', phrase('hook.exported', { names: clip(names.join(', '), MAX_SHOWN) }));
  }

  private stateOf(session: Session): Started {
    const state = this.started.get(session) ?? { turns: new Map(), variables: {} };
    this.started.set(session, state);
    return state;
  }
}
