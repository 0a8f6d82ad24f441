import { phrase, type Phrase } from '../../../resources/translations';
import { requestOf } from '../../agent/prompt';
import { measureContext } from '../../agent/token-budget';
import { perTurn, type Turn } from '../../agent/turn';
import type { SentParam } from '../../model/adaptations';
import type { ModelError } from '../../model/model-error';
import type { RemoteModel } from '../../model/remote-model';
import { readImage } from '../../session/images';
import { lostAttempt } from '../../session/lost-attempt';
import { withheldSchema, withhold, type Withheld } from '../../session/withholding';

type Trial = { params: SentParam[] } | { what: Withheld };

/** A model that loses its calls may make them again, so a turn takes that risk only once. */
const FORGETS_WORK: Withheld[] = ['results', 'older'];
const riskIn = perTurn(() => ({ isTaken: false }));

/**
 * The way out of a refusal that no rule understands: the request is tried without one thing at a time, from the least
 * loss to the most. A trial that is refused too is taken back, so nothing is lost to a fault that lies elsewhere.
 */
export class LastResort {
  private readonly trials: Trial[];
  private current: Trial | undefined;

  constructor(
    private readonly turn: Turn,
    private readonly model: RemoteModel,
    readonly refusal: ModelError,
  ) {
    const isAboutContent = refusal.kind !== 'refused';
    this.trials = [...(isAboutContent ? [] : paramTrials(model.sentParams)), ...contextTrials(turn)];
  }

  /** Says whether there was anything left to try. */
  tryNext(): boolean {
    const { turn, model } = this;
    const [last, next] = [this.current, this.trials.shift()];
    const whatOf = (trial?: Trial): Withheld | undefined =>
      trial && 'what' in trial ? trial.what : undefined;

    model.guess(next && 'params' in next ? next.params : []);
    if (whatOf(next) !== whatOf(last))
      turn.session.log.append({ type: 'context.withheld', turn: turn.number, what: whatOf(next) });

    this.current = next;
    return next !== undefined;
  }

  abandon(): void {
    this.trials.length = 0;
    this.tryNext();
  }

  /**
   * A trial also gets through when the fault has simply passed, so this sends the whole context once more, up to the
   * reply's first token. A refusal costs nothing. What a policy has refused is not sent again.
   */
  async isWholeTaken(): Promise<boolean> {
    const { turn, model, refusal } = this;
    const { conversation, session } = turn;
    if (!conversation.trial || refusal.kind === 'blocked') return false;

    const request = requestOf(turn, measureContext(conversation, turn.window));
    const begun = new AbortController();
    try {
      const { usage, cost } = await model.ask(
        { ...request, messages: conversation.trial.whole },
        {
          signal: AbortSignal.any([turn.signal, begun.signal]),
          step: 0,
          onToken: () => begun.abort(),
          onLost: (bill) => session.log.append(lostAttempt(turn.number, model.identity, bill)),
          readImage: (image) => readImage(session, image),
        },
      );
      session.log.append(lostAttempt(turn.number, model.identity, { usage, cost }));
      return true;
    } catch {
      // Stop is the caller's to notice, and any other failure leaves the trial standing.
      return begun.signal.aborted;
    }
  }

  /** Call this when a reply has come. It says what the trial in hand has cost the user. */
  succeeded(): Phrase | undefined {
    const { current, model, refusal, turn } = this;
    if (!current) return undefined;
    if ('what' in current && FORGETS_WORK.includes(current.what)) riskIn(turn).isTaken = true;

    const values = { model: model.name, detail: refusal.detail };
    return 'what' in current
      ? phrase(`notice.withheld.${current.what}`, values)
      : phrase('notice.withheld.params', {
          ...values,
          names: current.params.map(({ path }) => path).join(', '),
        });
  }
}

/**
 * A server error is usually an outage, and a 403 a wrong key, though a firewall gives one for words that it dislikes. So
 * the conversation is suspected only when a second turn meets them. A filter's verdict on a request stands, but must not
 * also fail whatever the user writes next.
 */
export function needsLastResort({ conversation, number, text }: Turn, { kind, status }: ModelError): boolean {
  const isRepeated = (conversation.failingSince ?? number) < number;
  if (kind === 'blocked') return isRepeated && text !== undefined;

  const isForbidden = status === 403 && (kind === 'auth' || kind === 'noKey');
  const isInStream = status === undefined && kind === 'server';
  return (
    kind === 'refused' || (isRepeated && (status === 500 || status === 502 || isForbidden || isInStream))
  );
}

/** Cache marks go last, since a request without them can cost ten times as much. */
function paramTrials(sent: SentParam[]): Trial[] {
  const cheap = sent.filter(({ path }) => !path.includes('cache'));
  return [cheap, ...(sent.length > cheap.length ? [sent] : [])]
    .filter((params) => params.length > 0)
    .map((params) => ({ params }));
}

/** Only those that send something new. */
function contextTrials(turn: Turn): Trial[] {
  const { conversation } = turn;
  const sent = new Set([JSON.stringify(conversation.messages)]);

  return withheldSchema.options.flatMap((what) => {
    const messages = JSON.stringify(withhold(conversation, what));
    if (sent.has(messages) || (FORGETS_WORK.includes(what) && riskIn(turn).isTaken)) return [];

    sent.add(messages);
    return [{ what }];
  });
}
