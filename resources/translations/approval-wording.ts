import { strings, type Phrase } from '.';

interface Asked {
  card: { tool: string; label: Phrase; view: string };
  summary: Phrase[];
}

/** The question of an approval: the one written for its card's label, or else the one for its view. */
export function approvalTitle({ card }: Asked): Phrase {
  const own = `approval.title.${card.label.key}`;
  return { key: own in strings ? own : `approval.title.${card.view}`, values: { tool: card.tool } };
}

/** Whether the summary names everything that is asked for, as a batch's does. Others only add to the detail. */
export function isToldBySummary({ card, summary }: Asked): boolean {
  return card.view === 'list' && summary.length > 0;
}
