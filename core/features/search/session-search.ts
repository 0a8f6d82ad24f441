import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { z } from 'zod';
import { phrase } from '../../../resources/translations';
import { folded, positionOf, termsOf, type Term } from '../../workspace/keywords';
import { MEGABYTE } from '../../files/text-file';
import { textOf } from '../../model/protocol';
import { maskSecrets } from '../../permissions/mask-secrets';
import type { LoggedEvent } from '../../session/events';
import type { Session } from '../../session/session';
import type { SessionStore } from '../../session/session-store';
import { standingEvents } from '../../session/standing-events';
import { clip, oneLine } from '../../workspace/bounded-text';
import { defineTool, ToolError, type Tool } from '../../tools/tool';

const TIME_LIMIT_MS = 5000;

/** Of a longer log, the end is searched. Of a longer message, the start. */
const MAX_LOG_BYTES = 16 * MEGABYTE;
const MAX_MESSAGE = 100_000;

const MAX_TERMS = 24;
const MAX_SESSIONS = 8;
const MAX_EXCERPTS = 3;
const EXCERPT_LENGTH = 400;

/** Masking looks this far past an excerpt, so that it knows a secret which the excerpt cuts through. */
const MASK_MARGIN = 4000;

interface Excerpt {
  /** How many of the terms its message has. */
  score: number;
  text: string;
}

interface Search {
  terms: Term[];
  deadline: number;
  signal: AbortSignal;
  /** How many sessions were not read to the end, or from the start. */
  partial: number;
}

/** Searches what was said. Results of calls are left out, as they can hold files that this session may not read. */
export function sessionSearch(sessions: SessionStore, home: string): Tool {
  return defineTool({
    name: 'session_search',
    description: "Search what was said in this project's earlier sessions, by keywords.",
    schema: z.object({
      query: z.string(),
      all_projects: z.boolean().default(false).describe('The user must approve this'),
    }),
    isParallel: true,
    label: phrase('tool.session_search'),
    subject: ({ query }) => query,
    effects: ({ all_projects }) => (all_projects ? { reads: [join(home, 'sessions')] } : {}),

    async run({ query, all_projects }, { session: own, signal }) {
      const terms = termsOf(query).slice(0, MAX_TERMS);
      if (terms.length === 0)
        throw new ToolError('The query has no keywords. Name what you are looking for.');

      const search = { terms, signal, deadline: Date.now() + TIME_LIMIT_MS, partial: 0 };
      const all = await Promise.race([sessions.list(), delay(TIME_LIMIT_MS, null, { signal, ref: false })]);
      if (!all) throw new ToolError('The sessions are still being indexed. Try again later.');

      const others = all.filter(
        ({ id, state }) => id !== own.id && (all_projects || state.workspace === own.state.workspace),
      );
      let best: { session: Session; excerpts: Excerpt[]; score: number }[] = [];

      for (const session of others) {
        const excerpts = await excerptsOf(session, search);
        const [first] = excerpts;
        if (first) best = topOf([...best, { session, excerpts, score: first.score }], MAX_SESSIONS);
      }

      const found = best.map(({ session, excerpts }) => describe(session, excerpts, all_projects));
      if (found.length === 0) found.push(`Nothing matches in ${others.length} other sessions.`);
      if (search.partial > 0)
        found.push(`${search.partial} old, long or unreadable sessions were not searched whole.`);
      return { output: found.join('\n\n') };
    },
  });
}

async function excerptsOf(session: Session, search: Search): Promise<Excerpt[]> {
  const { log, state } = session;
  let excerpts: Excerpt[] = [];
  const consider = (speaker: string, text: string): void => {
    const excerpt = text ? excerptOf(speaker, text, search.terms) : undefined;
    if (excerpt) excerpts = topOf([...excerpts, excerpt], MAX_EXCERPTS);
  };

  try {
    if (Date.now() > search.deadline) throw new Error('out of time');
    const { size } = await stat(log.path);

    for await (const events of standingEvents(session, Math.max(0, size - MAX_LOG_BYTES), size)) {
      search.signal.throwIfAborted();
      if (Date.now() > search.deadline) throw new Error('out of time');
      for (const event of events) consider(...saidIn(event));
    }
    if (size > MAX_LOG_BYTES) search.partial++;
  } catch {
    search.signal.throwIfAborted();
    search.partial++;
  }

  if (excerpts.length === 0) consider('About', `${state.title}. ${state.review?.summary ?? ''}`);
  return excerpts;
}

function saidIn(event: LoggedEvent): [speaker: string, text: string] {
  if (event.type === 'turn.started' || event.type === 'turn.steered') return ['User', event.text ?? ''];
  return ['Assistant', event.type === 'step.replied' ? textOf(event.blocks) : ''];
}

/** A message matches when it has half of the terms. */
function excerptOf(speaker: string, whole: string, terms: Term[]): Excerpt | undefined {
  const text = whole.slice(0, MAX_MESSAGE);
  const positionsIn = (part: string): number[] => {
    const plain = folded(part);
    return terms.map((term) => positionOf(term, plain)).filter((position) => position !== -1);
  };

  const positions = positionsIn(text);
  if (positions.length < terms.length / 2) return undefined;

  const first = Math.min(...positions);
  const around = maskSecrets(text.slice(Math.max(0, first - MASK_MARGIN), first + MASK_MARGIN), []);
  const start = Math.max(0, Math.min(...positionsIn(around), MASK_MARGIN) - EXCERPT_LENGTH / 4);
  const shown = clip(oneLine(around.slice(start)), EXCERPT_LENGTH);
  return { score: positions.length, text: `${speaker}: ${start > 0 ? '…' : ''}${shown}` };
}

function topOf<Scored extends { score: number }>(items: Scored[], count: number): Scored[] {
  return items.sort((a, b) => b.score - a.score).slice(0, count);
}

function describe({ id, state }: Session, excerpts: Excerpt[], namesFolder: boolean): string {
  const { title, updatedAt, workspace, review } = state;
  const facts = [id, new Date(updatedAt).toISOString().slice(0, 10), namesFolder && workspace].filter(
    Boolean,
  );
  const summary = review?.summary ? `\nSummary: ${clip(oneLine(review.summary), EXCERPT_LENGTH)}` : '';

  const head = maskSecrets(`## ${title} (${facts.join(', ')})${summary}`, []);
  return [head, ...excerpts.map(({ text }) => text)].join('\n');
}
