import { phrase, type Phrase } from '../../../resources/translations';
import { TIERS, type ModelChoice, type Tier } from '../../config/schema';
import { UserError, errorText } from '../../errors/user-error';
import { isLocal } from '../../model/base-url';
import { CircuitBreaker } from '../../model/circuit-breaker';
import { estimateRequest } from '../../model/estimate';
import { imagesOf, makerOf, type Model } from '../../model/protocol';
import { RemoteModel, type ModelAccess } from '../../model/remote-model';
import { NO_USAGE } from '../../model/usage';
import { notify, perTurn, type SessionContext, type Turn } from '../../agent/turn';
import type { Feature } from '../../agent/feature';
import { requestOf } from '../../agent/prompt';
import system from '../../../resources/prompts/sort-message.md?raw';
import { clip } from '../../workspace/bounded-text';
import { askRouterHook, type RouterHookServices } from './router-hook';
import { chainFor, chooseChain, type Chain, type Scenario } from './scenarios';
import { loadAdapter } from '../../model/exchange';
import { askAside } from './aside';

/** Past this share of its window, a model has too little room left to work in. */
const LONG_SHARE = 0.85;

/** How one turn is being routed. */
interface Route {
  /** Decided once, at the first step. */
  opening?: Promise<{ byHook?: ModelChoice; byPlugin?: ModelChoice; tier?: Tier }>;
  hasOverflowed: boolean;
  /** Each model is opened once, so that it keeps what it learns. */
  models: Map<string, RemoteModel>;
  /** Those that have failed this turn. Going back to one would only lose the next one's cache. */
  givenUp: Set<RemoteModel>;
  /** The usable models of the latest step, and the one that it went to. */
  chain: RemoteModel[];
  current?: RemoteModel;
  isSaving: boolean;
  said: Set<string>;
}

/** Chooses the model for each step: by scenario, then down its fallbacks, past providers that are resting. */
export class Router implements Feature {
  readonly stage = 'routing';
  readonly breaker = new CircuitBreaker();

  private readonly routeOf = perTurn<Route, SessionContext>((): Route => ({
    hasOverflowed: false,
    models: new Map(),
    givenUp: new Set(),
    chain: [],
    isSaving: false,
    said: new Set(),
  }));

  constructor(
    private readonly access: ModelAccess & RouterHookServices,
    private readonly askPlugins: (turn: Turn) => Promise<ModelChoice | undefined>,
    private readonly hasSpendingLimit: (turn: SessionContext) => boolean,
    /** For a host with a window, which would stutter if the price catalog first loaded while a reply is being read. */
    private readonly loadsPricesFirst: boolean,
  ) {}

  /** With no key or no model there is nobody to ask, and the message is better left with its writer. */
  async beforeTurn(turn: Turn): Promise<void> {
    const { tour, model } = turn.session.state;
    if (!tour && !turn.script) await this.open(turn, model);
  }

  async route(turn: Turn): Promise<Model> {
    const route = this.routeOf(turn);
    const chain = await this.chooseChain(turn, route);
    route.chain = await this.usable(turn, chain);

    const [first, ...others] = route.chain.filter((model) => !route.givenUp.has(model));
    const preferred = first ?? (await this.open(turn, turn.session.state.model));
    const model =
      [preferred, ...others].find(({ endpoint }) => !this.breaker.isResting(endpoint.name)) ?? preferred;

    // The vendor's SDK loads while the prompt waits for git. The request reports it if that fails.
    loadAdapter(model.endpoint.protocol).catch(() => {});
    if (this.loadsPricesFirst && model !== route.current) await model.costOf(NO_USAGE);

    if (!(await this.isCountable(turn, model)))
      throw new UserError('model.noPrice', { model: model.name, provider: model.endpoint.name }, 'settings');

    if (chain.why && model === route.chain[0])
      this.sayOnce(turn, 'info', phrase(chain.why, { model: model.name }));
    if (model !== preferred) {
      route.givenUp.add(preferred);
      this.sayOnce(
        turn,
        'warning',
        phrase('notice.resting', { provider: preferred.endpoint.name, to: model.name }),
      );
    }
    if (!model.quirks.images && imagesOf(turn.conversation.messages).length > 0) {
      this.sayOnce(turn, 'warning', phrase('notice.noImages', { model: model.name }));
    }
    route.current = model;
    return route.isSaving ? this.withSavings(turn, model) : model;
  }

  /** The same model, whose replies also say what they saved against the default one. */
  private withSavings(turn: Turn, model: RemoteModel): Model {
    return {
      get identity() {
        return model.identity;
      },
      get isWindowServed() {
        return model.isWindowServed;
      },
      contextWindow: (isQuick) => model.contextWindow(isQuick),
      ask: async (request, options) => {
        const reply = await model.ask(request, options);
        if (reply.cost === undefined) return reply;

        const usual = await (await this.open(turn, null)).costOf(reply.usage);
        return usual === undefined ? reply : { ...reply, saved: usual - reply.cost };
      },
    };
  }

  /** The model of the latest step, unless another feature chose it. */
  current(turn: Turn): RemoteModel | undefined {
    return this.routeOf(turn).current;
  }

  /** The models that the latest step could have gone to, in order. */
  chain(turn: Turn): RemoteModel[] {
    return this.routeOf(turn).chain;
  }

  /** The model that would take over from the current one. */
  next(turn: Turn): RemoteModel | undefined {
    const { chain, givenUp, current } = this.routeOf(turn);
    const others = chain.filter((model) => model !== current && !givenUp.has(model));
    return others.find(({ endpoint }) => !this.breaker.isResting(endpoint.name)) ?? others[0];
  }

  giveUp(turn: Turn, model: RemoteModel): void {
    this.routeOf(turn).givenUp.add(model);
  }

  startOver(turn: Turn): void {
    this.routeOf(turn).givenUp.clear();
  }

  /** Says whether the long-context model will take the next step. */
  async switchToLongContext(turn: Turn): Promise<boolean> {
    const route = this.routeOf(turn);
    if (route.hasOverflowed) return false;

    route.hasOverflowed = true;
    const chain = await this.chooseChain(turn, route);
    return chain.why === 'route.longContext' && (await this.usable(turn, chain))[0] !== route.current;
  }

  /** The models for work outside the conversation, in order. */
  modelsFor(turn: SessionContext, scenario: Exclude<Scenario, 'default'>): Promise<RemoteModel[]> {
    const { config, session } = turn;
    const { choices } = chainFor(config, scenario);

    // With none set for this work, the session's own model beats a default that its user may be avoiding.
    const own = config.routing[scenario].model ? null : session.state.model;
    return this.forAsides(turn, { choices: own ? [own, ...choices.slice(1)] : choices });
  }

  /** A notice that would hold for every step is given at the first. */
  sayOnce(turn: SessionContext, level: 'info' | 'warning', message: Phrase): void {
    const { said } = this.routeOf(turn);
    const id = `${message.key} ${message.values?.model ?? ''}`;

    // Background work chooses its model between turns, when the log is closed.
    if (!said.has(id) && turn.session.log.isWriting) notify(turn, level, message);
    said.add(id);
  }

  private async chooseChain(turn: Turn, route: Route): Promise<Chain> {
    const { config, session, conversation } = turn;
    const byHand = session.state.model;
    const isSubagent = turn.delegation !== undefined;
    const { byHook, byPlugin, tier } =
      byHand || isSubagent ? {} : await (route.opening ??= this.decideOpening(turn));

    const hasImages = imagesOf(conversation.messages).length > 0;
    const isLong =
      route.hasOverflowed ||
      (Boolean(config.routing.longContext.model) && !byHand && (await this.isLong(turn, tier)));
    const chain = chooseChain(config, { byHand, byHook, byPlugin, hasImages, isLong, tier, isSubagent });

    route.isSaving = tier !== undefined && chain.why === `route.${tier}`;
    return chain;
  }

  private async decideOpening(turn: Turn): Promise<Awaited<NonNullable<Route['opening']>>> {
    const { hook, tokenSaver, small } = turn.config.routing;
    const byHook = hook ? await askRouterHook(turn, hook, this.access) : undefined;
    const byPlugin = byHook ? undefined : await this.askPlugins(turn);
    if (byHook || byPlugin || !tokenSaver.enabled) return { byHook, byPlugin };

    // With no small model, the one for simple tasks is the cheapest that we know of.
    const { simple } = tokenSaver;
    const sorters = (): Promise<RemoteModel[]> =>
      simple && !small.model ? this.forAsides(turn, { choices: [simple] }) : this.modelsFor(turn, 'small');
    return { tier: await sortMessage(turn, sorters) };
  }

  private async isLong(turn: Turn, tier: Tier | undefined): Promise<boolean> {
    const { tokenSaver, subagent } = turn.config.routing;
    const usual = turn.delegation ? subagent.model : tier && tokenSaver[tier];
    const [model] = await this.usable(turn, { choices: [usual ?? null] });
    const window = await model?.contextWindow();
    return window !== undefined && estimateRequest(requestOf(turn)) > window * LONG_SHARE;
  }

  /** No request goes to a model that a spending limit could not count. */
  private async isCountable(turn: SessionContext, model: RemoteModel): Promise<boolean> {
    return !this.hasSpendingLimit(turn) || model.facts.isPriced();
  }

  private async forAsides(turn: SessionContext, chain: Chain): Promise<RemoteModel[]> {
    const models: RemoteModel[] = [];

    for (const model of await this.usable(turn, chain)) {
      if (await this.isCountable(turn, model)) models.push(model);
      else this.sayOnce(turn, 'warning', phrase('notice.skippedUnpriced', { model: model.name }));
    }
    return models;
  }

  private async usable(turn: SessionContext, { choices }: Chain): Promise<RemoteModel[]> {
    const models = new Set<RemoteModel>();

    for (const choice of choices) {
      try {
        models.add(await this.open(turn, choice));
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        this.sayOnce(turn, 'warning', phrase('notice.unusable', { model: choice?.model ?? '' }));
      }
    }

    // Whoever picks a model on their own machine by hand does not expect the conversation to leave it.
    const [first] = models;
    const staysLocal = turn.session.state.model && first && isLocal(first.endpoint.baseUrl);
    return [...models].filter(({ endpoint }) => !staysLocal || isLocal(endpoint.baseUrl));
  }

  /** Two choices can name one model, with its provider and without. */
  private async open(turn: SessionContext, choice: ModelChoice | null): Promise<RemoteModel> {
    const { models } = this.routeOf(turn);
    const key = JSON.stringify(choice);
    const known = models.get(key);
    if (known) return known;

    const opened = await RemoteModel.open(turn.config, choice, this.access, turn.signal);
    const model =
      [...models.values()].find((other) => makerOf(other.identity) === makerOf(opened.identity)) ?? opened;
    models.set(key, model);
    return model;
  }
}

const TIMEOUT_MS = 15_000;

/** The start of a message shows what kind of task it is. */
const MAX_CHARACTERS = 4000;

/** These say nothing about how hard the work is. */
const GO_ON =
  /^(please )?(go on|go ahead|continue|carry on|keep going|proceed|next|yes|ok(ay)?|请?继续吧?|接着(做|来)?|好的?|可以)( please)?[.!。！]*$/i;

/** Has a cheap model say how hard the user's message is. Whatever goes wrong, it is medium. */
async function sortMessage(turn: Turn, models: () => Promise<RemoteModel[]>): Promise<Tier> {
  const { state, log } = turn.session;
  const text = turn.text?.trim();
  if (!text || (state.tier && GO_ON.test(text))) return state.tier ?? 'medium';

  let tier: Tier = 'medium';
  try {
    const aside = {
      label: phrase('route.sorting'),
      system,
      text: clip(text, MAX_CHARACTERS),
      timeoutMs: TIMEOUT_MS,
      isSaverCost: true,
    };
    tier = tierIn(await askAside(turn, await models(), aside));
  } catch (error) {
    turn.signal.throwIfAborted();
    notify(turn, 'info', phrase('route.sortFailed', { detail: clip(errorText(error), 200) }));
  }

  log.append({ type: 'turn.sorted', turn: turn.number, tier });
  return tier;
}

function tierIn(answer: string): Tier {
  const [tier, other] = TIERS.filter((candidate) => answer.toLowerCase().includes(candidate));
  if (!tier || other) throw new Error(`it answered ${JSON.stringify(clip(answer, 60))}`);
  return tier;
}
