import type { Engine } from '../../../core/engine';
import { problemOf } from '../../../core/errors/user-error';
import { holdTerminal, type Dialogue } from '../question';
import { inWords, say } from '../terminal';
import type { Choices } from './conversation';
import type { Scrollback } from './scrollback';

/** What the user should know or decide before a turn. Each thing comes up once, and again only if it changes. */
export class SetUpNotices {
  private readonly told = new Set<string>();

  constructor(
    private readonly engine: Engine,
    private readonly out: Scrollback,
    private readonly dialogue: Dialogue,
  ) {}

  async review({ workspace, mode }: Choices, signal: AbortSignal): Promise<void> {
    const { engine } = this;
    const { untrusted } = await engine.loadConfig(workspace);

    if (workspace && untrusted && this.isNew(workspace + untrusted.fingerprint)) {
      const typed = await holdTerminal(() => {
        this.out.note(inWords(untrusted.message), 'yellow');
        return this.dialogue.askLine(say('tui.trust'), { signal, hint: say('tui.hint.trust') });
      });
      if (/^(y|yes)$/i.test(typed ?? ''))
        await engine.call('folder.trust', { path: workspace, fingerprint: untrusted.fingerprint });
    }

    const warnings = (await engine.loadConfig(workspace)).warnings.map(inWords);
    const sandbox = mode === 'auto' ? await engine.sandbox.status() : undefined;
    if (sandbox && !sandbox.isAvailable)
      warnings.push(say('sandboxStatus.unavailable', { reason: inWords(sandbox.reason) }));
    for (const warning of warnings) if (this.isNew(warning)) this.out.note(warning, 'yellow');
  }

  /** Asks no model: it only finds out whether there is one to ask. */
  async checkModel({ workspace, model }: Choices): Promise<void> {
    try {
      await this.engine.openModel((await this.engine.loadConfig(workspace)).config, model);
    } catch (error) {
      const { message } = problemOf(error);
      this.out.note(message.key === 'model.noProvider' ? say('tui.firstRun') : inWords(message), 'yellow');
    }
  }

  private isNew(notice: string): boolean {
    return this.told.size < this.told.add(notice).size;
  }
}
