/** What a plugin's code exports by default. */
export interface Plugin {
  /** By name: letters, digits, `_` and `-`. The model knows each as `plugin__PLUGIN__NAME`. */
  tools?: Record<string, Tool>;
  /** Chooses who answers a turn, or with nothing leaves that to Cairn. The manifest must say `"router": true`. */
  route?(turn: TurnFacts, context: Context): Awaitable<ModelChoice | null | undefined>;
}

export interface Tool<Args = Record<string, unknown>> {
  description: string;
  /** A JSON Schema for an object. Arguments are checked against it before `run` gets them. */
  parameters?: Record<string, unknown>;
  /** 120 unless set, and 3,600 at most. */
  timeoutSeconds?: number;
  /** The model reads the message of whatever this throws. */
  run(args: Args, context: Context): Awaitable<string | ToolResult | void>;
}

export interface Context {
  /** The session's folder. */
  workspace: string;
  /** Fires on Stop and at the timeout. Half a second later, code that still runs is ended. */
  signal: AbortSignal;
}

export interface ToolResult {
  text?: string;
  /** Up to 10, in PNG, JPEG, GIF or WebP. `data` is the bytes, or those in base64. */
  images?: { name?: string; data: Uint8Array | string }[];
  isError?: boolean;
}

export interface TurnFacts {
  sessionId: string;
  mode: 'plan' | 'normal' | 'edits' | 'auto' | 'bypass';
  /** What the user wrote. */
  text: string;
  /** How many the conversation holds. */
  images: number;
  /** The names of the configured providers, with the default one first. */
  providers: string[];
}

/** A bare name is a model of the default provider. */
export type ModelChoice = string | { provider?: string; model: string };

type Awaitable<T> = T | Promise<T>;
