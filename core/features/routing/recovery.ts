import { setTimeout as delay } from 'node:timers/promises';
import { phrase, type Phrase } from '../../../resources/translations';
import { UserError } from '../../errors/user-error';
import { estimateRequest } from '../../model/estimate';
import { ModelError, type FailureKind } from '../../model/model-error';
import { imagesOf, type Reply } from '../../model/protocol';
import type { RemoteModel } from '../../model/remote-model';
import { promptTokens } from '../../model/usage';
import { lostAttempt } from '../../session/lost-attempt';
import { notify, perTurn, type Turn } from '../../agent/turn';
import type { Feature } from '../../agent/feature';
import { requestOf } from '../../agent/prompt';
import { LastResort, needsLastResort } from './last-resort';
import type { Router } from './router';

/** Waits double from the first delay up to this many times it: from 1 to 32 seconds. */
const MAX_BACKOFF = 32;
const JITTER = 0.2;

/** A provider that asks for a longer wait is reported, with the time when it will be back. */
const MAX_RETRY_AFTER_MS = 5 * 60_000;

/** With a fallback at hand, this many server errors in a row, or a wait this long, is enough. */
const EARLY_FAILURES = 2;
const EARLY_WAIT_MS = 30_000;

const TRANSIENT: FailureKind[] = ['rateLimit', 'server', 'cut', 'stalled'];

/** Another model would only hide a mistake that the user has to mend. */
const MISTAKES: FailureKind[] = ['noKey', 'auth', 'notFound', 'notAnApi'];

const BAD_SIGNATURE =
  /invalid \W*signature|signature is not valid|cannot be modified|bound to a different conversation|encrypted content.{0,80}(verified|decrypted)|invalid_encrypted_content|without its required following item|items are not persisted/i;
const BAD_IMAGE =
  /image.{0,40}(exceed|too large)|(process|decode|invalid|unsupported) image|invalid_image|too many images/i;

export interface RecoveryOptions {
  waitsForNetwork: boolean;
  compact(turn: Turn, contextWindow: number | undefined): Promise<true | undefined>;
}

/** What has been tried for the step in hand, on the model in hand. */
interface Tally {
  attempts: number;
  serverErrors: number;
  offlineWaits: number;
  done: Set<'step' | 'compact' | 'signatures' | 'recheck'>;
  lastResort?: LastResort;
}

interface Failure {
  turn: Turn;
  error: ModelError;
  model: RemoteModel;
  tally: Tally;
  router: Router;
  options: RecoveryOptions;
}

/** Drops a reply that was written without a part of the context, since the provider now takes all of it. */
class RefusalPassed extends UserError {}

/** Says whether it has done something that makes another step worth taking. */
type Layer = (failure: Failure) => Promise<boolean> | boolean;

/** In order. First mend the request, then wait, then make room, then turn to another model, and last leave things out. */
const LAYERS: Layer[] = [
  trimContext,
  adaptRequest,
  fallBackEarly,
  waitForNetwork,
  retryRequest,
  retryStep,
  makeRoom,
  fallBack,
  leaveOut,
];

/** Keeps a turn going through whatever a provider or the network does. */
export function recovery(router: Router, options: RecoveryOptions): Feature {
  const talliesIn = perTurn(() => new Map<RemoteModel, Tally>());

  return {
    stage: 'routing',

    async rereadReply(turn, { blocks, stop, usage, cost }) {
      const model = router.current(turn);
      if (!model) return undefined;

      const tally = talliesIn(turn).get(model);
      const drop = (reason: UserError): never => {
        turn.session.log.append(lostAttempt(turn.number, model.identity, { usage, cost }));
        throw reason;
      };

      // Some filters give their verdict on a request as an empty reply.
      if (stop.reason === 'refusal' && blocks.length === 0) {
        const verdict = new ModelError('blocked', model.endpoint, { detail: stop.raw });
        if (tally?.lastResort || needsLastResort(turn, verdict)) drop(verdict);
      }

      if (!tally || tally.done.has('recheck') || !(await tally.lastResort?.isWholeTaken())) return undefined;
      tally.done.add('recheck');
      tally.lastResort?.abandon();
      tally.lastResort = undefined;
      return drop(new RefusalPassed('notice.refusalPassed'));
    },

    async onModelError(turn, error) {
      if (error instanceof RefusalPassed) return true;

      const model = router.current(turn);
      if (!(error instanceof ModelError) || !model) return undefined;

      const tally = talliesIn(turn).get(model) ?? {
        attempts: 0,
        serverErrors: 0,
        offlineWaits: 0,
        done: new Set(),
      };
      talliesIn(turn).set(model, tally);
      const failure = { turn, error, model, tally, router, options };

      // Any other kind of failure says nothing of the trial, so that is taken back, and the search starts afresh.
      if (tally.lastResort && error.kind === tally.lastResort.refusal.kind)
        return leaveOut(failure) || undefined;
      tally.lastResort?.abandon();
      tally.lastResort = undefined;

      for (const layer of LAYERS) if (await layer(failure)) return true;
      if (isLongWait(error)) throw limitedUntil(failure);
      return undefined;
    },

    afterReply(turn, reply) {
      const model = router.current(turn);
      const loss = model && talliesIn(turn).get(model)?.lastResort?.succeeded();
      if (loss) notify(turn, 'warning', loss);
      talliesIn(turn).clear();
      if (!model) return undefined;

      router.breaker.succeeded(model.endpoint.name);
      const warning = truncationOf(turn, model, reply);
      if (warning) router.sayOnce(turn, 'warning', warning);
      return undefined;
    },
  };
}

/** One stored item can make every later request fail, so it leaves the context for good. */
function trimContext({ turn, error, tally }: Failure): boolean {
  const { log } = turn.session;
  if (!error.isAboutRequest || error.kind === 'overflow') return false;

  if (BAD_SIGNATURE.test(error.said) && !tally.done.has('signatures')) {
    tally.done.add('signatures');
    log.append({ type: 'context.trimmed', turn: turn.number, what: 'signatures' });
    notify(turn, 'info', phrase('notice.signatures'));

    // A router wants a stand-in where a signature was, and that is for the next layer to add.
    return !/thought signature/i.test(error.said);
  }

  const images = imagesOf(turn.conversation.messages).length;
  if (images === 0 || !(error.kind === 'tooLarge' || BAD_IMAGE.test(error.said))) return false;

  const keep = error.kind === 'tooLarge' ? Math.floor(images / 2) : 0;
  log.append({ type: 'context.trimmed', turn: turn.number, what: 'images', keep });
  notify(turn, 'warning', phrase('notice.imagesDropped', { count: images - keep }));
  return true;
}

async function adaptRequest({ turn, error, model }: Failure): Promise<boolean> {
  const adaptation = await model.adapt(error);
  if (!adaptation) return false;

  const change = Object.entries(adaptation.quirks).map(
    ([name, value]) => `${name} = ${JSON.stringify(value)}`,
  );
  if (adaptation.warning) notify(turn, 'warning', adaptation.warning);
  else notify(turn, 'info', phrase('notice.adapted', { model: model.name, change: change.join(', ') }));
  return true;
}

function fallBackEarly(failure: Failure): boolean {
  const { turn, error, model, tally, router } = failure;
  const isProvidersFault = TRANSIENT.includes(error.kind) || error.kind === 'unreachable';

  tally.attempts++;
  tally.serverErrors = isProvidersFault && error.kind !== 'rateLimit' ? tally.serverErrors + 1 : 0;
  if (isProvidersFault) router.breaker.failed(model.endpoint.name, turn.config.routing.breaker);

  const isEnough = tally.serverErrors >= EARLY_FAILURES || (error.retryAfterMs ?? 0) > EARLY_WAIT_MS;
  return (isEnough || router.breaker.isResting(model.endpoint.name)) && fallBack(failure);
}

/** Once every model is out of reach, and one of them has worked in this session, it is the network. */
async function waitForNetwork(failure: Failure): Promise<boolean> {
  const { turn, error, tally, router, options } = failure;
  const isOffline =
    error.kind === 'unreachable' &&
    !router.next(turn) &&
    router.chain(turn).some((model) => hasWorked(turn, model));
  if (!isOffline || !options.waitsForNetwork) return false;

  // A network that has just come back is often shaky, so waiting for it uses up no attempts.
  tally.attempts--;
  tally.offlineWaits++;

  router.startOver(turn);
  return wait(turn, phrase('notice.offline'), backoffMs(failure, tally.offlineWaits));
}

async function retryRequest(failure: Failure): Promise<boolean> {
  const { turn, tally } = failure;
  const { attempts } = turn.config.retry;
  if (!isTransient(failure) || tally.attempts >= attempts) return false;

  return wait(turn, phrase('notice.retry', { attempt: tally.attempts + 1, attempts }), backoffMs(failure));
}

async function retryStep(failure: Failure): Promise<boolean> {
  const { turn, error, tally } = failure;
  if (tally.done.has('step') || !(isTransient(failure) || error.kind === 'malformed')) return false;

  tally.done.add('step');
  return wait(turn, phrase('notice.retryStep'), error.kind === 'malformed' ? 0 : backoffMs(failure));
}

async function makeRoom({ turn, error, model, tally, router, options }: Failure): Promise<boolean> {
  if (error.kind !== 'overflow' && error.kind !== 'tooLarge') return false;

  if (!tally.done.has('compact') && (await options.compact(turn, model.learntWindow))) {
    tally.done.add('compact');
    return true;
  }
  return router.switchToLongContext(turn);
}

function fallBack({ turn, error, model, router }: Failure): boolean {
  const next = router.next(turn);
  if (!next || (MISTAKES.includes(error.kind) && model === router.chain(turn)[0])) return false;

  router.giveUp(turn, model);
  notify(turn, 'warning', phrase('notice.fallback', { from: model.name, to: next.name }));
  return true;
}

/** If nothing helps, the first refusal is the one to report. */
function leaveOut({ turn, error, model, tally }: Failure): boolean {
  if (!tally.lastResort && !needsLastResort(turn, error)) return false;

  tally.lastResort ??= new LastResort(turn, model, error);
  if (!tally.lastResort.tryNext()) throw tally.lastResort.refusal;

  notify(turn, 'info', phrase('notice.leavingOut'));
  return true;
}

/** An address that has never answered is more likely a mistake than an outage, and is reported at once. */
function isTransient({ turn, error, model }: Failure): boolean {
  if (isLongWait(error)) return false;
  return TRANSIENT.includes(error.kind) || (error.kind === 'unreachable' && hasWorked(turn, model));
}

function hasWorked({ session }: Turn, { endpoint }: RemoteModel): boolean {
  return session.state.spendByModel.some(({ provider }) => provider === endpoint.name);
}

function isLongWait({ kind, retryAfterMs = 0 }: ModelError): boolean {
  return TRANSIENT.includes(kind) && retryAfterMs > MAX_RETRY_AFTER_MS;
}

function limitedUntil({ error, model }: Failure): UserError {
  // The Swedish form is the one that reads the same in every language: 2026-03-01 14:05.
  const time = new Date(Date.now() + (error.retryAfterMs ?? 0)).toLocaleString('sv').slice(0, -3);
  return new UserError('model.limitedUntil', { url: model.endpoint.baseUrl, time });
}

function backoffMs({ turn, error, tally }: Failure, failures = tally.attempts): number {
  // A wait of zero is believed once. Every time, it would spend all the attempts in a moment.
  if (error.retryAfterMs === 0 && failures === 1) return 0;

  const factor = Math.min(2 ** (failures - 1), MAX_BACKOFF) * (1 - Math.random() * JITTER);
  return error.retryAfterMs || Math.round(turn.config.retry.firstDelaySeconds * 1000 * factor);
}

async function wait(turn: Turn, message: Phrase, ms: number): Promise<true> {
  notify(turn, 'info', message, ms);
  return delay(ms, true, { signal: turn.signal });
}

/** Ollama drops what is past its context length and says nothing, but its count gives it away. */
function truncationOf(turn: Turn, { endpoint }: RemoteModel, { usage }: Reply): Phrase | undefined {
  const read = promptTokens(usage);
  const exponent = Math.log2(read);
  const isAtUsualLength = exponent > 10.9 && Math.abs(exponent - Math.round(exponent)) < 0.03;
  if (!isAtUsualLength && !/ollama|:11434/i.test(`${endpoint.name} ${endpoint.baseUrl}`)) return undefined;

  const sent = estimateRequest(requestOf(turn));
  return sent > Math.max(read * 1.5, 2048) ? phrase('notice.truncated', { read, sent }) : undefined;
}
