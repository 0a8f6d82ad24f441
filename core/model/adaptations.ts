import { phrase, type Phrase } from '../../resources/translations';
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

function numberIn(said: string, ...patterns: RegExp[]): number | undefined {
  const digits = patterns.map((pattern) => pattern.exec(said)?.[1]).find(Boolean);
  return digits ? Number(digits.replaceAll(',', '')) : undefined;
}

/** The real size of the window, where an overflow error states it. */
export function windowIn(said: string): number | undefined {
  return numberIn(
    said,
    /"n_ctx\\?":\s*(\d+)/,
    /(?:context length is|configured context size|available context size|tokens allowed|model token limit)\D{0,12}(\d[\d,]*)/i,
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
  reasoningRefused: when(
    /reasoning_(content|details)|messages\S*\.reasoning|\Wreasoning\W+ is unsupported|assistant\W+reasoning/i,
    { reasoningReplay: 'strip' },
  ),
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
    /(does not|doesn't) support (tools|function call)|(tools?|tool (use|calling)|function calling)\W* (is |are )?not (supported|enabled)|enable-auto-tool-choice|requires --jinja|that support tool use/i,
    { tools: false },
    phrase('notice.noTools'),
  ),
  noImages: when(
    /unknown variant \W*image_url|(not|n't) support (image|vision)|image(s|_url| input)\W* (is |are )?(not|only) supported|not a multimodal model|that support image input/i,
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

  thinkingMode({ quirks, params }, said) {
    const isAboutMode =
      /thinking/i.test(said) &&
      /adaptive|enabled/.test(said) &&
      params.some(({ path }) => path === 'thinking');
    return isAboutMode
      ? { quirks: { thinking: quirks.thinking === 'enabled' ? 'adaptive' : 'enabled' } }
      : undefined;
  },

  refusedTool({ error, quirks, tools }, said) {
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
    const isNamed = ({ path }: SentParam): boolean =>
      new RegExp(`(?<!\\w)${path.split('.').at(-1)}(?!\\w)`).test(said);
    const param =
      error.kind === 'refused' && !/signature|cannot be modified/i.test(said)
        ? params.find(isNamed)
        : undefined;
    if (!param) return undefined;

    const warning = param.id === param.path ? undefined : phrase('notice.effortIgnored');
    return {
      id: `param ${param.id}`,
      quirks: { refusedParams: [...quirks.refusedParams, param.id] },
      warning,
    };
  },

  otherPath({ error, quirks, hasOtherPath }, said) {
    const isWrongPlace = error.kind === 'notAnApi' || (error.kind === 'notFound' && !/model/i.test(said));
    return isWrongPlace && hasOtherPath ? { quirks: { usesOtherPath: !quirks.usesOtherPath } } : undefined;
  },
};

/** These say nothing about the request's shape. */
const NOT_ABOUT_THE_REQUEST: ModelError['kind'][] = [
  'noKey',
  'auth',
  'balance',
  'rateLimit',
  'unreachable',
  'cut',
  'stalled',
];

/** A change that may get a refused request through, unless all that could have been `tried`. */
export function findAdaptation(refusal: Refusal, tried: Set<string>): Adaptation | undefined {
  if (NOT_ABOUT_THE_REQUEST.includes(refusal.error.kind)) return undefined;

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
