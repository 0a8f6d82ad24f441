import { Bot, RotateCw, Route, TriangleAlert } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useState, type ReactElement } from 'react';
import type { CallRow, NoteRow, StepRow, TurnRow } from '../../core/view-models/types';
import { visibleText } from '../../resources/translations/visible-text';
import { formatCost, formatDuration, say, t } from '../app/language';
import { useView } from '../app/use-view';
import { Disclosure } from '../chat/disclosure';
import { Pages } from '../controls/pages';
import { Placeholder } from '../controls/placeholder';
import { StatusIcon, toneOf } from '../controls/status-icon';
import type { Selection } from './step-detail';

interface Selecting {
  selection: Selection | null;
  onSelect: (selection: Selection | null) => void;
}

/** When a turn began and how long it has taken: the scale of its bars. */
interface Span {
  start: number;
  length: number;
}

export const TimelinePage = observer(function TimelinePage({
  id,
  page,
  ...selecting
}: Selecting & { id: string; page: number }): ReactElement {
  const view = useView('trajectory', `${id}/${page}`);
  if (!view.state) return <Placeholder view={view} />;

  return (
    <>
      {view.state.turns.map((turn) => (
        <Turn key={turn.turn} id={id} turn={turn} {...selecting} />
      ))}
    </>
  );
});

const Turn = observer(function Turn({
  id,
  turn,
  ...selecting
}: Selecting & { id: string; turn: TurnRow }): ReactElement {
  const entriesOf = (step: StepRow): Selection[] => [
    { sessionId: id, step },
    ...step.calls.map((call) => ({ sessionId: id, step, call })),
  ];
  const entries = turn.steps.flatMap(entriesOf);
  const notesAt = (position: number): ReactElement[] =>
    turn.notes
      .filter((note) => note.position === position)
      .map((note) => <Note key={`note-${note.id}`} note={note} />);
  const start = turn.steps[0]?.startedAt ?? 0;
  const ends = entries.map(
    ({ step, call }) => ((call ?? step).startedAt ?? start) + ((call ?? step).durationMs ?? 0),
  );
  const span = { start, length: Math.max(start + 1, ...ends) - start };

  return (
    <div className="timeline-turn">
      <h3 className="truncate">
        {t('trajectory.turn', { number: turn.turn })} <span>{turn.text}</span>
      </h3>
      <ol>
        {turn.steps.flatMap((step, index) => [
          ...notesAt(index),
          ...entriesOf(step).map((entry) => (
            <Row key={entry.call?.id ?? step.step} entry={entry} span={span} {...selecting} />
          )),
        ])}
        {notesAt(turn.steps.length)}
      </ol>
    </div>
  );
});

const Row = observer(function Row({
  entry,
  span,
  selection,
  onSelect,
}: Selecting & { entry: Selection; span: Span }): ReactElement {
  const { sessionId, step, call } = entry;
  const { status, startedAt, durationMs } = call ?? step;
  const isSelected =
    selection?.sessionId === sessionId &&
    selection.step.step === step.step &&
    selection.call?.id === call?.id;
  const share = (ms: number): string => `${(ms / span.length) * 100}%`;

  return (
    <li>
      <button
        type="button"
        className={`timeline-row ${call ? 'timeline-call' : 'timeline-step'}`}
        aria-pressed={isSelected}
        onClick={() => onSelect(isSelected ? null : entry)}
      >
        <StatusIcon status={status} />
        <span className="truncate">
          {call ? <code>{call.card.tool}</code> : t('trajectory.step', { number: step.step })}{' '}
          <span className="muted">{call ? visibleText(call.card.subject) : step.model}</span>
        </span>
        <span className="timeline-time">{durationMs === undefined ? '' : formatDuration(durationMs)}</span>
        <span className="timeline-track">
          {startedAt !== undefined && (
            <span
              className={call || status !== 'ok' ? toneOf(status) : 'tone-busy'}
              style={{
                left: `min(${share(startedAt - span.start)}, 100% - 3px)`,
                width: share(durationMs ?? 0),
              }}
            />
          )}
        </span>
      </button>
      {call?.agent && (
        <Subagent
          agent={call.agent}
          isRunning={status === 'running'}
          selection={selection}
          onSelect={onSelect}
        />
      )}
    </li>
  );
});

/** A subagent's own trajectory, under the call that started it. One that was seen running stays open. */
const Subagent = observer(function Subagent({
  agent,
  isRunning,
  ...selecting
}: Selecting & { agent: NonNullable<CallRow['agent']>; isRunning: boolean }): ReactElement {
  const [startsOpen] = useState(isRunning);
  const view = useView('session', agent.session);
  if (!view.state) return <Placeholder view={view} />;

  const { spend, pageCount } = view.state;
  const cost = spend.cost > 0 && spend.unpriced === 0 && formatCost(spend.cost);
  const summary = <span className="truncate">{[agent.kind, cost].filter(Boolean).join(' · ')}</span>;

  return (
    <div className="timeline-agent">
      <Disclosure icon={<Bot />} summary={summary} startsOpen={startsOpen}>
        <Pages
          count={pageCount}
          render={(page) => <TimelinePage id={agent.session} page={page} {...selecting} />}
        />
      </Disclosure>
    </div>
  );
});

const Note = observer(function Note({ note }: { note: NoteRow }): ReactElement {
  const { message, isWarning, waitMs, aside } = note;
  const Icon = waitMs === undefined ? Route : RotateCw;
  const extras = aside ? [aside.model, formatCost(aside.cost)] : [waitMs && formatDuration(waitMs)];

  return (
    <li className="timeline-note">
      {isWarning ? <TriangleAlert className="tone-warn" /> : <Icon />}
      {[say(message), ...extras].filter(Boolean).join(' · ')}
    </li>
  );
});
