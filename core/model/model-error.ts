import type { StringKey, Values } from '../../resources/translations';
import { errorCode, errorText, UserError, type Remedy } from '../errors/user-error';
import { clip } from '../workspace/bounded-text';
import { adviceOn } from './account-advice';
import { isObject, parseJson } from './json';
import { hasCredentials, hideKeys, secretsOf, type Endpoint } from './providers';

const KINDS = {
  noKey: ['model.noKey', 'settings'],
  auth: ['model.auth', 'settings'],
  balance: ['model.balance', 'retry'],
  /** A plan's allowance or a spending cap, which resets in hours or weeks. */
  quota: ['model.quota', 'retry'],
  /** The verdict of a content filter or a usage policy. */
  blocked: ['model.blocked', 'retry'],
  notFound: ['model.notFound', 'settings'],
  notAnApi: ['model.notAnApi', 'settings'],
  certificate: ['model.certificate', 'settings'],
  unreachable: ['model.unreachable', 'settings'],
  cut: ['model.cut', 'retry'],
  /** A reply that passed the limit of size. Each further attempt would download as much again. */
  endless: ['model.endless', 'retry'],
  stalled: ['model.stalled', 'retry'],
  rateLimit: ['model.rateLimit', 'retry'],
  server: ['model.server', 'retry'],
  /** The server could not read a call that its own model wrote. Waiting does not help. */
  malformed: ['model.server', 'retry'],
  overflow: ['model.overflow', 'retry'],
  truncated: ['model.truncated', 'retry'],
  tooLarge: ['model.tooLarge', 'retry'],
  refused: ['model.refused', 'settings'],
} as const satisfies Record<string, [StringKey, Remedy]>;

export type FailureKind = keyof typeof KINDS;

const NOT_ABOUT_THE_REQUEST: FailureKind[] = [
  'noKey',
  'auth',
  'balance',
  'quota',
  'blocked',
  'rateLimit',
  'malformed',
  'unreachable',
  'cut',
  'endless',
  'stalled',
];

/** A request that failed. Recovery goes by its kind, and adaptation by what the provider said. */
export class ModelError extends UserError {
  /** The provider's own words, with no key in them. Empty where there was none. */
  said = '';
  retryAfterMs: number | undefined;
  status: number | undefined;
  /** The status and the provider's message, for a person. */
  readonly detail: string;

  constructor(
    readonly kind: FailureKind,
    endpoint: Endpoint,
    values: Values = {},
    /** In place of the kind's usual words, where the settings are the cause. */
    advice?: StringKey,
  ) {
    const [key, remedy] = KINDS[kind];
    super(advice ?? key, { url: endpoint.baseUrl, ...values }, advice ? 'settings' : remedy);
    this.detail = String(values.detail ?? '');
  }

  /** Whether its words may be read as a complaint about something in the request. */
  get isAboutRequest(): boolean {
    return !NOT_ABOUT_THE_REQUEST.includes(this.kind);
  }
}

const OVERFLOW = [
  'context_length_exceeded|exceed_context_size_error|model_context_window_exceeded|"1261"',
  'exceeds? the (available )?context|exceeds? context limit|maximum context length|configured context size',
  '(prompt|input) (is )?too long|prompt exceeds max length|input token count.{0,20}exceeds',
  'exceeded model token limit|range of input length',
  'greater than the context length|context size has been exceeded|context length of only|上下文.{0,8}超|超(过|出).{0,8}上下文',
];

/** The first row that matches decides. Rate limits come before overflow, as some speak of too many tokens. */
const MEANINGS: { kind: FailureKind; statuses?: number[]; says?: RegExp }[] = [
  {
    kind: 'quota',
    says: /spend_limit_(reached|exceeded)|specified (workspace )?API usage limits|(hour|week|month|free) allocated quota|FreeTierOnly|usage.limit.reached|reached your usage limit|"13(04|08|09|10)"/i,
  },
  // DashScope words its limit of tokens a minute as OpenAI words an empty balance.
  { kind: 'rateLimit', says: /allocated quota exceeded|Throttling\.AllocationQuota|error-code#token-limit/i },
  {
    kind: 'balance',
    statuses: [402],
    says: /insufficient[_ ](quota|balance|credits|funds)|credit balance is too low|exceeded_current_quota|arrearage|"1113"|余额不足|欠费/i,
  },
  // A content filter's verdict comes as a 403, or inside a stream, and is neither a wrong key nor an outage.
  {
    kind: 'blocked',
    says: /"(invalid_prompt|content_filter|\w+_policy_violation|(bio|cyber)_policy|data_?inspection_?failed|1301)"|input was flagged|content exists risk/i,
  },
  // One request that is larger than a minute's allowance never gets through, however long it waits.
  { kind: 'overflow', says: /request too large for.{0,200}tokens per min/i },
  { kind: 'auth', statuses: [401, 403], says: /api key not valid|invalid_api_key|authentication_error/i },
  { kind: 'rateLimit', statuses: [429], says: /rate[_ ]?limit|too many (requests|tokens)|throttl/i },
  { kind: 'overflow', says: new RegExp(OVERFLOW.join('|'), 'i') },
  { kind: 'truncated', says: /no user query found in messages/i },
  { kind: 'tooLarge', statuses: [413], says: /request_too_large/ },
  { kind: 'malformed', says: /failed to parse tool call|tool_use_failed/i },
  {
    kind: 'notFound',
    statuses: [404, 405],
    says: /model_not_found|not_found_error|(unknown|invalid) model|model.{0,80} not (found|exist)/i,
  },
  { kind: 'server', statuses: [408, 409], says: /overloaded_error/ },
];

/** Marks an error inside a stream as one that no retry mends. */
const REFUSAL_CODE =
  /invalid_request|"code":"(invalid|unsupported|image|empty_image|failed_to_download|data_residency)_?/;

const MAX_DETAIL = 300;

/** An error says what it has to early. Many patterns search it, and some take time by the square of its length. */
const MAX_SAID = 8000;

/** The one error classifier. An error inside a stream has no status of its own, and goes by its body. */
export function classifyAnswer(
  endpoint: Endpoint,
  body: string,
  response?: Pick<Response, 'status' | 'headers'>,
): ModelError {
  // Keys are hidden after the JSON is written afresh, as a server's escapes could disguise one.
  const whole = hideKeys(withoutEchoes(body), secretsOf(endpoint));
  const said = whole.slice(0, MAX_SAID);
  const error = unwrap(parseJson(whole) ?? said);
  const status = response?.status ?? statusIn(error);

  const meaning = MEANINGS.find(
    ({ statuses = [], says }) => statuses.includes(status ?? 0) || says?.test(said),
  );
  const isRefusal = status === undefined ? REFUSAL_CODE.test(said) : status < 500;
  let kind = meaning?.kind ?? (isRefusal ? 'refused' : 'server');
  if (kind === 'auth' && !hasCredentials(endpoint)) kind = 'noKey';

  const detail = clip([status, plainText(messageOf(error))].filter(Boolean).join(' '), MAX_DETAIL);
  const advice = adviceOn(endpoint, kind, said);
  const failure = new ModelError(advice?.kind ?? kind, endpoint, { detail, ...advice?.values }, advice?.key);
  return Object.assign(failure, { said, status, retryAfterMs: retryAfter(said, response?.headers) });
}

/** A connection that was made and then lost: Node's codes, then Chromium's. */
const DROPPED =
  /ECONNRESET|EPIPE|UND_ERR_SOCKET|ERR_(CONNECTION_(RESET|CLOSED|ABORTED)|EMPTY_RESPONSE|HTTP2_|QUIC_|NETWORK_)/;

/** For a request that got no answer, or whose answer had begun and broke off. */
export function classifyNetworkFault(endpoint: Endpoint, error: unknown, hasBegun: boolean): ModelError {
  const cause = rootCause(error);
  const [code = '', text] = [errorCode(cause), errorText(cause)];
  const detail = clip(
    hideKeys(text.includes(code) ? text : `${code} ${text}`.trim(), secretsOf(endpoint)),
    MAX_DETAIL,
  );

  if (hasBegun) return new ModelError('cut', endpoint, { detail });
  if (/CERT|UNABLE_TO_VERIFY/.test(detail)) return new ModelError('certificate', endpoint, { detail });
  if (/redirect|WRONG_VERSION|PACKET_LENGTH|SSL_PROTOCOL|HPE_|INVALID_HTTP|HTTP\/1\.1 protocol/i.test(detail))
    return new ModelError('notAnApi', endpoint, { detail });
  return new ModelError(DROPPED.test(detail) ? 'cut' : 'unreachable', endpoint, { detail });
}

function rootCause(error: unknown): unknown {
  if (error instanceof AggregateError && error.errors.length > 0) return rootCause(error.errors[0]);
  return error instanceof Error && error.cause instanceof Error ? rootCause(error.cause) : error;
}

/** Gemini wraps its error in a list, and most wrap it in `error`. */
function unwrap(body: unknown): unknown {
  if (Array.isArray(body)) return unwrap(body[0]);
  return isObject(body) && body.error ? unwrap(body.error) : body;
}

function statusIn(error: unknown): number | undefined {
  const code = isObject(error) ? Number(error.code ?? error.status) : NaN;
  return code >= 400 && code < 600 ? code : undefined;
}

/** A router says only that its provider failed, and keeps the cause in `metadata.raw`. */
function messageOf(error: unknown): string {
  if (!isObject(error)) return typeof error === 'string' ? error : (JSON.stringify(error) ?? '');

  const nested = isObject(error.metadata) ? error.metadata.raw : undefined;
  if (nested) return messageOf(unwrap(typeof nested === 'string' ? (parseJson(nested) ?? nested) : nested));

  const message = error.message ?? error.detail ?? error.msg;
  return typeof message === 'string' ? message : JSON.stringify(message ?? error);
}

/** Of a proxy's error page, only the title says anything. */
function plainText(text: string): string {
  const isPage = /^\s*</.test(text);
  return (isPage ? (/<title>([^<]*)/i.exec(text)?.[1] ?? '') : text).replace(/\s+/g, ' ').trim();
}

/** Milliseconds, seconds or a date in a header, or Google's field in the body. */
function retryAfter(said: string, headers?: Headers): number | undefined {
  const header = headers?.get('retry-after') || undefined;
  const readings = [
    Number(headers?.get('retry-after-ms') || NaN),
    Number(header) * 1000,
    Date.parse(header ?? '') - Date.now(),
    Number(/"retryDelay":\s*"([\d.]+)s"/.exec(said)?.[1]) * 1000,
  ];

  const ms = readings.find((reading) => Number.isFinite(reading));
  return ms === undefined ? undefined : Math.max(0, Math.round(ms));
}

/** Where validators quote the request, and where Groq and OpenRouter quote the text that they turned down. */
const ECHO_FIELDS = ['input', 'failed_generation', 'flagged_input'];

/** vLLM prints its validator's findings as Python, inside the message. A quote runs up to the next finding. */
const PRINTED_ECHO = /'input': [^]*?(?=\{'type': '\w+', 'loc'|$)/g;

/**
 * An error's body without its quotes of the conversation. A conversation can speak of anything, rate
 * limits and missing tools included, and must not pass for the provider's own words.
 */
function withoutEchoes(body: string): string {
  const parsed = parseJson(body);
  if (typeof parsed !== 'object') return body.replace(PRINTED_ECHO, '');

  return JSON.stringify(parsed, (_, value: unknown) => {
    if (typeof value === 'string') return value.replace(PRINTED_ECHO, '');
    if (!isObject(value)) return value;
    return Object.fromEntries(Object.entries(value).filter(([key]) => !ECHO_FIELDS.includes(key)));
  });
}
