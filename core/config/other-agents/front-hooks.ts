import { phrase } from '../../../resources/translations';
import { isLayer } from '../config-file';
import type { Unhonoured } from '../unhonoured';
import { tableIn } from './agent-file';

/** The `hooks` at the head of a skill or a subagent's file do not run. These are ask rules for the calls that they would guard. */
export function askRulesFor(hooks: unknown): string[] {
  if (!isLayer(hooks)) return typeof hooks === 'string' && /PreToolUse/i.test(hooks) ? ['*'] : [];

  return [hooks.PreToolUse ?? []].flat().flatMap((group) => {
    const { matcher } = tableIn(group);
    const isList = typeof matcher === 'string' && /^[\w-]+(\s*[|,]\s*[\w-]+)*$/.test(matcher);
    return isList ? matcher.split(/\s*[|,]\s*/) : ['*'];
  });
}

export function lostHooks(hooks: unknown, path: string): Unhonoured[] {
  const isGuard = askRulesFor(hooks).length > 0;
  return hooks
    ? [{ name: 'hooks', path, reason: phrase(isGuard ? 'lost.frontGuards' : 'lost.frontHooks'), isGuard }]
    : [];
}
