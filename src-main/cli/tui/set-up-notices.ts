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

    if (workspace && untrusted && this.isNew(workspace + untrusted.fingerprint))
      await this.offerTrust(workspace, signal);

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

  private async offerTrust(path: string, signal: AbortSignal): Promise<void> {
    const { engine, out } = this;
    const { grants, notes, fingerprint, isTooLong } = await engine.call('folder.review', { path });
    if (isTooLong) return out.note(say('trust.tooLong'), 'yellow');

    const typed = await holdTerminal(() => {
      out.note(say('trust.intro'), 'yellow');
      for (const { kind, entries } of grants) {
        out.tell(say(`trust.kind.${kind}`), 'bold');
        for (const { name, lines, source } of entries) {
          const [first, ...rest] = name ? [name, ...lines] : lines;
          out.tell([`  - [${source}] ${first ?? ''}`, ...rest].join('\n      '));
        }
        out.gap();
      }
      out.note(notes.map(inWords).join('\n'));

      // A long list scrolls its start off the screen, so the question comes with a count of all of it.
      const counts = grants.map(({ kind, entries }) =>
        say('trust.counted', { kind: say(`trust.kind.${kind}`), count: entries.length }),
      );
      if (counts.length > 0) out.note(say('trust.listedAbove', { counts: counts.join(' · ') }), 'yellow');
      return this.dialogue.askLine(say('tui.trust'), { signal, hint: say('tui.hint.trust') });
    });
    if (!/^(y|yes)$/i.test(typed ?? '')) return;

    await engine
      .call('folder.trust', { path, fingerprint })
      .catch((error: unknown) => out.note(inWords(problemOf(error).message), 'yellow'));
  }

  private isNew(notice: string): boolean {
    return this.told.size < this.told.add(notice).size;
  }
}
