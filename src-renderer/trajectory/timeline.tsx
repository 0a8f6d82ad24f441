import { Bot, RotateCw, Route, TriangleAlert } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useState, type ReactElement } from 'react';
import type { CallRow, NoteRow, StepRow, TurnRow } from '../../core/view-models/types';
import { formatCost, formatDuration, say, t } from '../app/language';
import { useView } from '../app/use-view';
import { Disclosure } from '../chat/disclosure';
import { Button } from '../controls/button';
import { Placeholder } from '../controls/placeholder';
import { LatestProgress } from './milestones';
import { isAt, spanOf, TimelineRow, type Entry, type Selecting } from './timeline-row';

/** The last page may have only just begun, so two are shown. */
const PAGES_AT_FIRST = 2;

/** The end of a session, or the page of a call that was revealed. Other pages load on request. */
export const Timeline = observer(function Timeline(
  props: Selecting & { id: string; pageCount: number },
): ReactElement {
  const { id, pageCount, ...selecting } = props;
  const [range, setRange] = useState({ from: Math.max(0, pageCount - PAGES_AT_FIRST), to: Infinity });

  const wanted = selecting.route.find(({ sessionId }) => sessionId === id)?.page;
  if (wanted !== undefined && (wanted < range.from || wanted > range.to))
    setRange({ from: wanted, to: wanted });

  // A rewind can take pages away.
  const last = Math.min(range.to, pageCount - 1);
  const first = Math.min(range.from, last);
  const pages = Array.from({ length: last - first + 1 }, (_, index) => first + index);

  const more = (label: string, changes: Partial<typeof range>): ReactElement => (
    <Button
      look="quiet"
      className="pages-earlier"
      aria-expanded={false}
      onClick={() => setRange({ ...range, ...changes })}
    >
      {label}
    </Button>
  );

  return (
    <>
      {first > 0 && more(t('app.earlier'), { from: first - 1 })}
      {pages.map((page) => (
        <TimelinePage key={page} id={id} page={page} {...selecting} />
      ))}
      {last < pageCount - 1 &&
        more(t('trajectory.later'), { to: last + 2 < pageCount ? last + 1 : Infinity })}
    </>
  );
});

const TimelinePage = observer(function TimelinePage(
  props: Selecting & { id: string; page: number },
): ReactElement {
  const view = useView('trajectory', `${props.id}/${props.page}`);
  if (!view.state) return <Placeholder view={view} />;

  return (
    <>
      {view.state.turns.map((turn) => (
        <Turn key={turn.turn} turn={turn} {...props} />
      ))}
    </>
  );
});

const Turn = observer(function Turn(
  props: Selecting & { id: string; page: number; turn: TurnRow },
): ReactElement {
  const { id, page, turn, ...selecting } = props;
  const entriesOf = (step: StepRow): Entry[] =>
    [undefined, ...step.calls].map((call) => ({ sessionId: id, page, step, call }));
  const span = spanOf(turn.steps.flatMap(entriesOf));

  const notesAt = (position: number): ReactElement[] =>
    turn.notes
      .filter((note) => note.position === position)
      .map((note) => <Note key={`note-${note.id}`} note={note} />);

  const row = (entry: Entry): ReactElement => (
    <li key={entry.call?.id ?? entry.step.step}>
      <TimelineRow entry={entry} span={span} {...selecting} />
      {entry.call && <LatestProgress call={entry.call} />}
      {entry.call?.agent && (
        <Subagent
          agent={entry.call.agent}
          isRunning={entry.call.status === 'running'}
          isOnRoute={selecting.route.length > 1 && isAt(selecting.route[0], entry)}
          {...selecting}
        />
      )}
    </li>
  );

  return (
    <div className="timeline-turn">
      <h3 className="truncate">
        {t('trajectory.turn', { number: turn.turn })} <span>{turn.text}</span>
      </h3>
      <ol>
        {turn.steps.flatMap((step, index) => [...notesAt(index), ...entriesOf(step).map(row)])}
        {notesAt(turn.steps.length)}
      </ol>
    </div>
  );
});

/** A subagent's own trajectory, under the call that started it. One that was seen running stays open. */
const Subagent = observer(function Subagent(
  props: Selecting & { agent: NonNullable<CallRow['agent']>; isRunning: boolean; isOnRoute: boolean },
): ReactElement {
  const { agent, isRunning, isOnRoute, ...selecting } = props;
  const [startsOpen] = useState(isRunning);
  const view = useView('session', agent.session);

  // Each reveal opens it afresh, also if the user had closed it.
  const [revealedBy, setRevealedBy] = useState<{ route: Selecting['route']; count: number }>();
  if (isOnRoute && revealedBy?.route !== selecting.route)
    setRevealedBy({ route: selecting.route, count: (revealedBy?.count ?? 0) + 1 });
  if (!view.state) return <Placeholder view={view} />;

  const { spend, pageCount } = view.state;
  const cost = spend.cost > 0 && spend.unpriced === 0 && formatCost(spend.cost);
  const summary = <span className="truncate">{[agent.kind, cost].filter(Boolean).join(' · ')}</span>;

  return (
    <div className="timeline-agent">
      <Disclosure
        key={revealedBy?.count}
        icon={<Bot />}
        summary={summary}
        startsOpen={startsOpen || Boolean(revealedBy)}
      >
        <Timeline id={agent.session} pageCount={pageCount} {...selecting} />
      </Disclosure>
    </div>
  );
});

const Note = observer(function Note({ note }: { note: NoteRow }): ReactElement {
  const { message, isWarning, waitMs, aside } = note;
  const Icon = waitMs === undefined ? Route : RotateCw;
  const extras = aside
    ? [aside.model, aside.cost !== undefined && formatCost(aside.cost)]
    : [waitMs && formatDuration(waitMs)];

  return (
    <li className="timeline-note">
      {isWarning ? <TriangleAlert className="tone-warn" /> : <Icon />}
      {[say(message), ...extras].filter(Boolean).join(' · ')}
    </li>
  );
});
