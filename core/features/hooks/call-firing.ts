import type { RanCall } from '../../agent/call-hooks';
import type { Turn } from '../../agent/turn';
import type { PolicySources } from '../../permissions/folder-policy';
import type { CallOutcome } from '../../session/events';
import type { ToolResult } from '../../tools/tool';
import { callOccasion } from './call-occasion';
import type { Hook } from './hook-definitions';
import type { Occasion, Outcome } from './hook-runner';

interface Firing {
  turn: Turn;
  hooks: Hook[];
  sources: PolicySources;
  fire: (hooks: Hook[], occasion: Occasion) => Promise<Outcome>;
}

/** Shows a call to its hooks. Codex's see a patch whole, and the others see an edit or a write for each of its files. */
export async function fireOnCall(
  { turn, hooks, sources, fire }: Firing,
  call: RanCall,
  result?: ToolResult & { outcome: CallOutcome },
): Promise<Outcome & { changed?: object }> {
  const seesWhole = (hook: Hook): boolean =>
    !call.tool.parts || (hook.kind !== 'broken' && hook.dialect === 'codex');

  const occasion = callOccasion(turn, call, sources, result);
  const whole = { ...(await fire(hooks.filter(seesWhole), occasion)), changed: occasion.changed };
  const others = hooks.filter((hook) => !seesWhole(hook));
  if (whole.block || others.length === 0) return whole;

  const outcomes: Outcome[] = [];
  for (const { tool, args, leavesBy } of call.tool.parts?.(whole.changed ?? call.args) ?? []) {
    // A formatter would only fail on a file that has gone.
    if (leavesBy && result?.outcome === 'ok') continue;

    const part = callOccasion(turn, { tool, args, ids: call.ids }, sources, result);
    const outcome = await fire(others, {
      ...part,
      names: [...(part.names ?? []), ...(leavesBy ? [leavesBy] : [])],
      rewrite(hook, input) {
        if (part.rewrite?.(hook, input)) throw new Error('updatedInput cannot change one file of a patch');
        return false;
      },
    });
    outcomes.push(outcome);
    if (outcome.block && !result) break;
  }

  const blocks = outcomes.flatMap(({ block }) => block ?? []);
  return {
    changed: whole.changed,
    block: blocks[0] && { ...blocks[0], reason: blocks.map(({ reason }) => reason).join('\n') },
    // An approval of one file says nothing of the others.
    allow: whole.allow ?? (outcomes.every(({ allow }) => allow) ? outcomes[0]?.allow : undefined),
    asks: [whole, ...outcomes].flatMap(({ asks }) => asks),
    failures: [whole, ...outcomes].flatMap(({ failures }) => failures),
  };
}
