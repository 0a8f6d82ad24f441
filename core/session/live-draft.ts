import { EventEmitter } from 'node:events';
import type { Phrase } from '../../resources/translations';

export interface Draft {
  step: number;
  /** The tool, as its card will name it. */
  label: Phrase;
  file?: string;
  bytes: number;
}

/** The call that the model is writing now. It is not logged, because the reply will hold all of it. */
export class LiveDraft extends EventEmitter<{ changed: [] }> {
  current: Draft | undefined;

  constructor() {
    super();
    this.setMaxListeners(0);
  }

  set(draft: Draft | undefined): void {
    this.current = draft;
    this.emit('changed');
  }
}
