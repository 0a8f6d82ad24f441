interface Traits {
  /** Whether `matcher` picks among its occasions. Otherwise it is ignored, as Claude Code does. */
  isMatched?: boolean;
  /** A guard stands between a call and its running, so its failure is a question to the user. */
  isGuard?: boolean;
  /** Whether a block means anything, and so skips the hooks that come after. */
  canBlock?: boolean;
  /** Whether plain text on stdout goes to the model. */
  printsContext?: boolean;
}

const TRAITS = {
  SessionStart: { isMatched: true, printsContext: true },
  SessionEnd: { isMatched: true },
  UserPromptSubmit: { canBlock: true, printsContext: true },
  PreToolUse: { isMatched: true, isGuard: true, canBlock: true },
  PermissionRequest: { isMatched: true, isGuard: true, canBlock: true },
  PostToolUse: { isMatched: true, canBlock: true },
  PostToolUseFailure: { isMatched: true, canBlock: true },
  Stop: { canBlock: true },
  SubagentStop: { isMatched: true, canBlock: true },
  PreCompact: { isMatched: true },
  PostCompact: { isMatched: true },
  ContextWarning: {},
  Notification: { isMatched: true },
} satisfies Record<string, Traits>;

export type HookEvent = keyof typeof TRAITS;

export const HOOK_EVENTS = Object.keys(TRAITS) as HookEvent[];

export function traitsOf(event: HookEvent): Traits {
  return TRAITS[event];
}

/** Also takes `pretooluse` and `pre_tool_use`. */
export function eventNamed(written: string): HookEvent | undefined {
  const name = written.replace(/[\s_-]/g, '').toLowerCase();
  return HOOK_EVENTS.find((event) => event.toLowerCase() === name);
}
