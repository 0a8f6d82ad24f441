import { phrase, strings, type Language, type Phrase } from '.';

interface Asked {
  card: { tool: string; label: Phrase; view: string };
  summary: Phrase[];
}

/** The question of an approval: the one written for its card's label, or else the one for its view. */
export function approvalTitle({ card }: Asked): Phrase {
  const own = `approval.title.${card.label.key}`;
  return {
    key: own in strings ? own : `approval.title.${card.view}`,
    values: { ...card.label.values, tool: card.tool },
  };
}

/** Whether the summary names everything that is asked for, as a batch's does. Others only add to the detail. */
export function isToldBySummary({ card, summary }: Asked): boolean {
  return card.view === 'list' && summary.length > 0;
}

/** What a request puts to the user: each of a step's edits, or else its one call. */
export function shownCalls<Shown>(request: Shown & { edits?: Shown[] }): Shown[] {
  return request.edits ?? [request];
}

/** Why the user is asked. Among several edits, one that always asks has a reason of its own. */
export function reasonsOf(request: { reason: Phrase; edits?: { reason: Phrase }[] }): Phrase[] {
  const reasons = [request, ...(request.edits ?? [])].map(({ reason }) => reason);
  return [...new Map(reasons.map((reason) => [JSON.stringify(reason), reason])).values()];
}

/** What is said of a request as a whole, beside what is said of each of its edits. */
export function overallSummary({ summary, edits }: { summary: Phrase[]; edits?: unknown[] }): Phrase[] {
  return edits ? summary : [];
}

export function expiryOf(expiresAt: number, language: Language): Phrase {
  return phrase('approval.expires', {
    time: new Date(expiresAt).toLocaleTimeString(language, { timeStyle: 'short' }),
  });
}
