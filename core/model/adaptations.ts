import { phrase, type Phrase } from '../../resources/translations';
import { effortSchema } from '../config/schema';
import { CACHE_MARK_PATH } from './adapters/adapter';
import { effortsRefusedIn, nearestEffort } from './effort';
import { isObject } from './json';
import type { ModelError } from './model-error';
import type { Quirks } from './quirks';

/** A refused request, and how it was made. */
export interface Refusal {
  error: ModelError;
  quirks: Quirks;
  /** Whether the base URL can be read in two ways. */
  hasOtherPath: boolean;
  /** The optional parameters that it carried. */
  params: SentParam[];
  /** Its tools, by the names that the endpoint saw and by their own. */
  tools: { wireName: string; name: string }[];
}

export interface SentParam {
  /** Where it is in the body, as `reasoning.summary`. */
  path: string;
  /** What `refusedParams` calls it. An effort is refused by level, so the level is part of this. */
  id: string;
  value: unknown;
}

export interface Adaptation {
  /** Each is tried once for a request, so that two errors cannot flip a quirk back and forth. */
  id: string;
  quirks: Partial<Quirks>;
  /** Set where the user loses something by it. */
  warning?: Phrase;
  /** Set where it suits only the conversation as it now is, and says nothing about the endpoint. */
  isPassing?: boolean;
}

type Rule = (refusal: Refusal, said: string) => (Omit<Adaptation, 'id'> & { id?: string }) | undefined;

/** Below this much room, a reply would be cut too soon to be worth asking for. */
const MIN_OUTPUT_TOKENS = 1024;

function when(pattern: RegExp, quirks: Partial<Quirks>, warning?: Phrase): Rule {
  return (_, said) => (pattern.test(said) ? { quirks, warning } : undefined);
}

/** How servers say that they do not take something. */
const NOT_TAKEN =
  /(not|n't) (support|allow|permit|match)|unsupported|unknown|unrecognized|unexpected|extra.(forbidden|input)|input should be|invalid (value|type)/i;

/** How they say that a model cannot reason, without naming the parameter that asked. */
const EFFORT_NOT_TAKEN =
  /(not|n't) support (thinking|reasoning)\b|(thinking|reasoning)( level| budget)? is not supported|不支持(深度)?(思考|推理)/i;

/** Some parameters are ordinary words, such as `include`. Those count only where they are set off as a name. */
function isNamedIn(said: string, { path }: SentParam): boolean {
  const name = path.split('.').at(-1) ?? '';
  if (name.includes('_')) return new RegExp(`\\b${name}\\b`).test(said);

  const before = /(?:['"`]|\w\.|(?:param|parameter|argument|field|supplied)s?:? |invalid )/.source;
  return new RegExp(`${before}${name}\\b(?! (?!is |not )[a-z])|\\b${name} (parameter|field)`, 'i').test(said);
}

function isEffort({ id, path }: SentParam): boolean {
  return id !== path;
}

function without(param: SentParam, { refusedParams }: Quirks): ReturnType<Rule> {
  return {
    id: `param ${param.id}`,
    quirks: { refusedParams: [...refusedParams, param.id] },
    warning: isEffort(param) ? phrase('notice.effortIgnored') : undefined,
  };
}

function numberIn(said: string, ...patterns: RegExp[]): number | undefined {
  const digits = patterns.map((pattern) => pattern.exec(said)?.[1]).find(Boolean);
  return digits ? Number(digits.replaceAll(',', '')) : undefined;
}

/** Whether the API may be at another path. A server that misses a model has been found. */
export function isWrongPlace({ kind, said }: ModelError): boolean {
  return kind === 'notAnApi' || (kind === 'notFound' && !/model/i.test(said));
}

/** The real size of the window, where an overflow error states it. */
export function windowIn(said: string): number | undefined {
  return numberIn(
    said,
    /\bn_ctx\\?"?:\s*(\d+)/,
    /(?:context length (?:is|of only)|configured context size|available context size|tokens allowed|model token limit)\D{0,12}(\d[\d,]*)/i,
    /(?:\d|tokens) (?:>|\\u003e) (\d[\d,]*)/,
  );
}

/** What to change for each kind of refusal. The first rule that has something new to try is taken. */
const RULES: Record<string, Rule> = {
  reasoningRequired: when(
    /reasoning_content\W* (in the thinking mode )?(must be passed|is missing)|missing \W*reasoning_content/i,
    { reasoningReplay: 'require' },
  ),
  toolsWithoutReasoning: when(
    /function tools with reasoning_effort are not supported/i,
    { isEffortOff: true },
    phrase('notice.reasoningOff'),
  ),
  reasoningRefused(_, said) {
    const isNamed =
      /reasoning_(content|details)|messages\S*\.reasoning|\Wreasoning\W+ is unsupported|assistant\W+reasoning/i.test(
        said,
      );
    return isNamed && NOT_TAKEN.test(said) ? { quirks: { reasoningReplay: 'strip' } } : undefined;
  },
  signatureMissing: ({ quirks }, said) =>
    /missing a thought_signature|thought signature is not valid/i.test(said)
      ? {
          quirks: {
            signatures:
              quirks.effortStyle === 'reasoning' || said.includes('"metadata"')
                ? 'reasoning_details'
                : 'extra_content',
          },
        }
      : undefined,
  nineCharacterIds: when(/tool call id.*length of 9/i, { callIds: 'nine' }),
  duplicateIds: when(/duplicate.{0,30}\bids?\b|ids must be unique/i, { callIds: 'unique' }),
  alternation: when(/roles must alternate|unexpected role \W?user\W? after role/i, { alternates: true }),

  noTools: when(
    /(does not|doesn't) support (tools|function call)|(?<!(parallel|strict|custom|built-in|in|role) \W?)\b(tools?|tool (use|calling)|function calling)\W* (is |are )?not (supported|enabled)|enable-auto-tool-choice|requires --jinja|that support tool use/i,
    { tools: false },
    phrase('notice.noTools'),
  ),
  noImages: when(
    /unknown variant \W*image_url|(not|n't) support (image(?!\/| (format|type|size))|vision)|image(s|_url| input)\W* (is |are )?(not|only) supported|not a multimodal model|that support image input|content\.type\b.{0,40}\[\W*text\W*\]/i,
    { images: false },
  ),

  roomForOutput(_, said) {
    const window = windowIn(said);
    const input = numberIn(
      said,
      /context limit: (\d+) \+/,
      /(\d+) (?:in the messages|input tokens|of text input)/,
    );
    const room = window && input ? Math.floor((window - input) * 0.9) : 0;
    return room >= MIN_OUTPUT_TOKENS ? { quirks: { maxOutputTokens: room }, isPassing: true } : undefined;
  },

  outputCeiling({ error }, said) {
    const ceiling = numberIn(
      said,
      /max_tokens: \d+ (?:>|\\u003e) (\d+)/,
      /range of max_tokens \w+ (?:be )?\[1, (\d+)\]/i,
      /at most (\d+) completion tokens/,
      /max_(?:completion_)?tokens\W* must be less than or equal to \W?(\d+)/,
    );
    return ceiling && error.kind !== 'overflow' ? { quirks: { maxOutputTokens: ceiling } } : undefined;
  },

  outputCapName({ error, quirks, params }, said) {
    if (
      error.kind !== 'refused' ||
      !said.includes(quirks.outputCap) ||
      !params.some(({ path }) => path === quirks.outputCap)
    )
      return undefined;
    return {
      quirks: { outputCap: quirks.outputCap === 'max_tokens' ? 'max_completion_tokens' : 'max_tokens' },
    };
  },

  // A tool loop that another model began has no thinking block to lead it.
  unledToolLoop: (_, said) =>
    /expected \W*thinking\W* or \W*redacted_thinking/i.test(said)
      ? { quirks: { thinking: 'none' }, isPassing: true }
      : undefined,

  // Only a refusal of the very mode that was sent. One of `disabled`, or of `display`, names the modes too.
  thinkingMode({ params }, said) {
    const sent = params.find(({ path }) => path === 'thinking')?.value;
    if (!isObject(sent) || !NOT_TAKEN.test(said) || /\.display/.test(said)) return undefined;

    if (sent.type === 'adaptive' && /adaptive|thinking\.type/.test(said))
      return { quirks: { thinking: 'enabled' } };
    return sent.budget_tokens && said.includes('adaptive') ? { quirks: { thinking: 'adaptive' } } : undefined;
  },

  refusedLevel({ error, quirks, params }, said) {
    const sent = effortSchema.safeParse(params.find(isEffort)?.id.split('=')[1]).data;
    const refused =
      sent && error.kind === 'refused' && !quirks.isEffortOff ? effortsRefusedIn(said, sent) : [];
    if (refused.length === 0) return undefined;

    const refusedEfforts = [...new Set([...quirks.refusedEfforts, ...refused])];
    const warning = phrase(
      nearestEffort(sent, refusedEfforts) ? 'notice.effortNearest' : 'notice.effortIgnored',
    );
    return { id: `effort ${sent}`, quirks: { refusedEfforts }, warning };
  },

  // A cache mark needs its message in parts, and some gateways take only a string.
  partsRefused({ quirks, params }, said) {
    const marks = quirks.needsCacheMarks && params.find(({ path }) => path === CACHE_MARK_PATH);
    return marks && /content.{0,80}\b(be|expected|type) (an? )?(valid )?string/i.test(said)
      ? without(marks, quirks)
      : undefined;
  },

  refusedTool({ error, quirks, tools, params }, said) {
    if (params.some((sent) => sent.path.startsWith('tools.') && isNamedIn(said, sent))) return undefined;
    if (error.kind !== 'refused' || !/schema|parameters|function_declarations/i.test(said)) return undefined;

    const index = numberIn(said, /function_declarations\[(\d+)\]/, /tools[[.](\d+)/);
    const named = tools.find(({ wireName }) =>
      ['"', "'", '`'].some((quote) => said.replaceAll('\\', '').includes(quote + wireName + quote)),
    );
    const name = (tools[index ?? -1] ?? named)?.name;
    if (!name) return undefined;
    return {
      id: `tool ${name}`,
      quirks: { refusedTools: [...quirks.refusedTools, name] },
      warning: phrase('notice.toolRefused', { name }),
    };
  },

  refusedParam({ error, quirks, params }, said) {
    const isAboutHistory = /signature|cannot be modified|\bitem\b.{0,80}\brs_/i.test(said);
    if (error.kind !== 'refused' || isAboutHistory) return undefined;

    const param = params.find((sent) => isNamedIn(said, sent));
    return param && without(param, quirks);
  },

  refusedEffort({ error, quirks, params }, said) {
    const param = params.findLast(isEffort);
    return param && error.kind === 'refused' && EFFORT_NOT_TAKEN.test(said)
      ? without(param, quirks)
      : undefined;
  },

  otherPath({ error, quirks, hasOtherPath }) {
    return isWrongPlace(error) && hasOtherPath
      ? { quirks: { usesOtherPath: !quirks.usesOtherPath } }
      : undefined;
  },
};

/** OpenRouter wants credit for the longest reply that a request allows, however short the real one will be. */
function affordableOutput({ error }: Refusal, tried: Set<string>): Adaptation | undefined {
  const id = 'affordableOutput';
  const tokens = Math.floor((numberIn(error.said, /can only afford (\d+)/) ?? 0) * 0.9);
  if (tokens < MIN_OUTPUT_TOKENS || tried.has(id)) return undefined;

  return {
    id,
    quirks: { maxOutputTokens: tokens, defaultOutputTokens: tokens },
    isPassing: true,
    warning: phrase('notice.lowCredit', { tokens }),
  };
}

/** A change that may get a refused request through, unless all that could have been `tried`. */
export function findAdaptation(refusal: Refusal, tried: Set<string>): Adaptation | undefined {
  if (refusal.error.kind === 'balance') return affordableOutput(refusal, tried);
  if (!refusal.error.isAboutRequest) return undefined;

  for (const [name, rule] of Object.entries(RULES)) {
    const found = rule(refusal, refusal.error.said);
    if (!found || tried.has(found.id ?? name)) continue;

    const isNew = Object.entries(found.quirks).some(
      ([key, value]) => refusal.quirks[key as keyof Quirks] !== value,
    );
    if (isNew) return { id: name, ...found };
  }
  return undefined;
}
