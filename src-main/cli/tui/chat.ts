import type { Mode } from '../../../core/config/schema';
import { createEngine } from '../../../core/engine';
import { askApproval } from '../approval-prompt';
import { chosenModel, currentFolder, resumedSession, type SessionFlags } from '../choose-session';
import type { ExitCode } from '../exit-code';
import { proxiedFetch } from '../network';
import { askQuestion } from '../question-prompt';
import { TerminalUi } from './terminal-ui';

export interface ChatOptions extends SessionFlags {
  mode?: Mode;
  trust?: boolean;
}

/** `cairn chat`, and `cairn` alone. It throws what is wrong with the flags before it takes the terminal. */
export async function chat(options: ChatOptions): Promise<ExitCode> {
  const folder = await currentFolder();
  let ui: TerminalUi | undefined;

  const engine = await createEngine({
    env: process.env,
    fetch: proxiedFetch(process.env),
    flags: { provider: options.provider, permissions: { mode: options.mode } },
    trust: options.trust,
    approve: (request, signal) => askApproval(request, signal, ui?.nextQuestion()),
    ask: (question, signal) => askQuestion(question, signal, ui?.nextQuestion()),
    waitsForNetwork: true,
    outlivesTurns: true,
  });

  try {
    const session = await resumedSession(engine, folder, options);
    const workspace = session ? session.state.workspace : folder;
    const { config } = await engine.loadConfig(workspace);

    // As in `cairn run`, the mode is set anew, so that no start inherits a bypass.
    const { mode } = config.permissions;
    const model = chosenModel(engine, config, options, session?.state.model ?? null);
    if (session && (mode !== session.state.mode || model !== session.state.model))
      await engine.call('session.update', { id: session.id, mode, model });

    ui = new TerminalUi(engine, { workspace, mode, model, effort: null });
    return await ui.run(session);
  } catch (error) {
    await engine.close();
    throw error;
  }
}
