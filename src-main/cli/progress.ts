import { callsOf, textOf } from '../../core/model/protocol';
import type { Card, EventOf, Progress } from '../../core/session/events';
import type { Draft, LiveDraft } from '../../core/session/live-draft';
import { progressInWords } from '../../core/session/progress-words';
import type { Listener } from '../../core/session/session-log';
import { clip } from '../../core/workspace/bounded-text';
import { visibleLine, visibleText } from '../../resources/translations/visible-text';
import { betweenQuestions } from './question';
import { inWords, language, say, tell, type Style, type Tell } from './terminal';

const MAX_DETAIL = 200;

/** Lines on stderr stay, so a call that is being written gets one at this size, and then each time it has doubled. */
const FIRST_DRAFT_BYTES = 2048;

/** Tells a person on stderr what a turn is doing. A subagent's lines start with its `title`. */
export function showProgress(title?: string): Listener {
  const prefix = title === undefined ? '' : `  [${visibleLine(title)}] `;
  const show = (text: string, style?: Style): void => betweenQuestions(() => tell(prefix + text, style));

  const cards = new Map<string, Card>();
  let announced: string | undefined;
  let hasHinted = false;
  const notices = showNotices(show);

  return (event) => {
    if (event.type === 'step.replied' && callsOf(event.blocks).length > 0) {
      const text = textOf(event.blocks).trim();
      if (text) show(text);
    }

    notices(event);

    if (event.type === 'call.opened') {
      cards.set(event.call, event.card);
      announced = event.call;
      show(headline(event.card), 'dim');
    }

    if (event.type === 'call.progressed' && event.progress.isMilestone)
      show(milestoneLine(event.progress), 'dim');

    if (event.type === 'call.finished') {
      const card = cards.get(event.call);
      const trouble = troubleOf(event);
      cards.delete(event.call);

      // Calls that run together are announced together, so one that goes wrong is named again.
      if (trouble && card && announced !== event.call) {
        announced = event.call;
        show(headline(card), 'dim');
      }
      if (trouble) show(`  ${trouble}`, 'yellow');

      if (event.reason?.key === 'reason.byNobody' && !hasHinted) {
        hasHinted = true;
        show(`  ${say('cli.run.deniedHint')}`, 'dim');
      }
    }
  };
}

/** Tells a person on stderr how far a long call has got. */
export function showDrafts(draft: LiveDraft): void {
  let next = FIRST_DRAFT_BYTES;

  draft.on('changed', () => {
    const { current } = draft;
    if (!current) next = FIRST_DRAFT_BYTES;
    if (!current || current.bytes < next) return;

    next = current.bytes * 2;
    betweenQuestions(() => tell(`… ${draftInWords(current)}`, 'dim'));
  });
}

export function draftInWords({ label, file = '', bytes }: Draft): string {
  const size = bytes > 0 ? say('chat.soFar', { size: `${(bytes / 1024).toFixed(1)} KB` }) : '';
  return visibleLine(`${callInWords({ label, subject: file })}  ${size}`.trimEnd());
}

/** Tells of retries, routing and compaction. */
export function showNotices(show: Tell): Listener {
  let failure: string | undefined;

  return (event) => {
    // A failure that ends the turn is reported with its end. One that is got past is told here.
    if (event.type === 'step.failed') failure = inWords(event.problem.message);
    if (event.type === 'step.started') failure = undefined;

    if (event.type === 'turn.notice') {
      const { level, message, waitMs } = event;
      if (failure && (waitMs !== undefined || level === 'warning')) show(failure, 'dim');

      const wait = waitMs ? say('cli.run.wait', { seconds: Math.ceil(waitMs / 1000) }) : '';
      show(inWords(message) + wait, level === 'warning' || waitMs !== undefined ? 'yellow' : 'dim');
    }

    if (event.type === 'context.compacted') show(say(`compacted.${event.method}`), 'dim');
  };
}

function headline(card: Card): string {
  return `• ${callInWords(card)}`;
}

export function milestoneLine(progress: Progress): string {
  return `  ${visibleLine(progressInWords(progress, language))}`;
}

export function callInWords({ label, subject }: Pick<Card, 'label' | 'subject'>): string {
  return `${inWords(label)} ${visibleText(subject).replace(/\s*\n\s*/g, ' ⏎ ')}`.trimEnd();
}

export function troubleOf({
  outcome,
  output,
  reason,
  pipeCode,
}: EventOf<'call.finished'>): string | undefined {
  if (outcome === 'ok' && pipeCode !== undefined) return say('cli.run.pipeFailed', { code: pipeCode });
  if (outcome === 'denied') return say('cli.run.denied', { reason: reason ? inWords(reason) : output });
  if (outcome !== 'error') return undefined;

  // The way out of the sandbox is advice for the model.
  const lastLine =
    output
      .trimEnd()
      .split('\n')
      .findLast((line) => !/^\[(It ran in the sandbox|The sandbox may)/.test(line)) ?? '';
  return say('cli.run.callFailed', { detail: clip(lastLine, MAX_DETAIL) });
}
