import { AGENT_NAMES } from '../../../resources/translations/import';
import type { Feature } from '../../agent/feature';
import type { Turn } from '../../agent/turn';
import type { ImportServices } from './survey';
import type { BackgroundImport, importSurface } from './views';

/** Brings in the sessions and providers of Claude Code and Codex. The rest of their set-up is read in place. */
export class Importer implements Feature {
  private background: BackgroundImport | undefined;

  constructor(readonly services: ImportServices) {}

  /** As a part of the prompt, this outlasts every compaction. */
  notes({ session }: Turn): Record<string, string> {
    const { imported } = session.state;
    if (!imported) return {};

    return {
      imported:
        `The earlier turns of this conversation were imported from ${AGENT_NAMES[imported.from]}, another agent. ` +
        'The calls in them used its tools, which you do not have: use only the tools listed for you. ' +
        'Its processes and approvals are gone, and the working folder and its files may have changed since, so read a file before you edit it.',
    };
  }

  async surface(): Promise<ReturnType<typeof importSurface>> {
    const views = await import('./views');
    return views.importSurface((this.background ??= new views.BackgroundImport(this.services)));
  }

  async close(): Promise<void> {
    await this.background?.cancel();
  }
}
