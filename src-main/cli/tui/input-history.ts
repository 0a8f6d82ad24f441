import type { SessionStore } from '../../../core/session/session-store';
import { standingEvents } from '../../../core/session/standing-events';

const MAX_SESSIONS = 20;

/** Of each session's log, so that a long one does not cost its length. */
const MAX_PAGES = 3;

/** What Up and Down go through. Nothing is stored for it: earlier runs' messages are in the logs, with keys masked. */
export class InputHistory {
  /** Newest first. */
  private entries: string[] = [];
  private position = -1;
  private unsent = '';

  get isBrowsing(): boolean {
    return this.position >= 0;
  }

  async load(sessions: SessionStore, folder: string): Promise<void> {
    const own = (await sessions.list()).filter(({ state }) => state.workspace === folder && !state.parent);

    for (const session of own.slice(0, MAX_SESSIONS)) {
      const said: string[] = [];
      for await (const events of standingEvents(session, session.state.pages.at(-MAX_PAGES)?.offset))
        for (const event of events)
          if ((event.type === 'turn.started' || event.type === 'turn.steered') && event.text)
            said.unshift(event.text);
      this.entries = [...new Set([...this.entries, ...said])];
    }
  }

  add(text: string): void {
    this.entries = [...new Set([text, ...this.entries])];
    this.leave();
  }

  leave(): void {
    this.position = -1;
  }

  /** One entry back (1) or on (-1). Past the newest is what was being written. */
  step(by: 1 | -1, current: string): string {
    if (!this.isBrowsing) this.unsent = current;
    this.position = Math.max(-1, Math.min(this.position + by, this.entries.length - 1));
    return this.entries[this.position] ?? this.unsent;
  }
}
