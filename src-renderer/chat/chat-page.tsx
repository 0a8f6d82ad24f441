import { observer } from 'mobx-react-lite';
import { lazy, Suspense, useEffect, type ReactElement, type ReactNode } from 'react';
import type { AnswerChoice, CallRow, ChatItem, SessionFrame } from '../../core/view-models/types';
import { say } from '../app/language';
import { useView } from '../app/use-view';
import { Callout } from '../controls/callout';
import { Placeholder } from '../controls/placeholder';
import { ImportMark } from '../import/import-mark';
import { AnswerPager } from '../rewind/answer-pager';
import { UserCommand } from '../terminal/user-command';
import { offerWorkbench } from '../workbench/workbench-state';
import { CallGroup, CallLine } from './call-line';
import { CompactionMark } from './compaction-mark';
import { MemoryChange } from './memory-change';
import { Reply } from './reply';
import { TurnEnding } from './turn-ending';
import { UserMessage } from './user-message';

const TurnCard = lazy(async () => ({ default: (await import('../turn-card/turn-card')).TurnCard }));
const Comparison = lazy(async () => ({ default: (await import('../compare/comparison')).ComparisonItem }));

type Row = ChatItem | { kind: 'group'; id: string; calls: CallRow[] };

export const ChatPage = observer(function ChatPage(props: {
  id: string;
  page: number;
  session: SessionFrame;
  choices: AnswerChoice[];
}): ReactElement {
  const { id, page, session, choices } = props;
  const view = useView('chat', `${id}/${page}`);

  const hasCalls = view.state?.items.some((item) => item.kind === 'call');
  useEffect(() => {
    if (hasCalls) offerWorkbench();
  }, [hasCalls]);

  if (!view.state) return <Placeholder view={view} />;

  const render = (row: Row): ReactNode => {
    switch (row.kind) {
      case 'user':
        return <UserMessage key={row.id} sessionId={id} message={row} session={session} />;
      case 'warning':
        return <Callout key={row.id} tone="warn" text={say(row.message)} />;
      case 'imported':
        return <ImportMark key={row.id} message={row.message} />;
      case 'compaction':
        return <CompactionMark key={row.id} item={row} />;
      case 'memory':
        return <MemoryChange key={row.id} change={row} />;
      case 'command':
        return <UserCommand key={row.id} command={row.command} output={row.output} exitCode={row.exitCode} />;
      case 'reply':
        return <Reply key={row.id} sessionId={id} reply={row} session={session} />;
      case 'call':
        return <CallLine key={row.id} sessionId={id} call={row} />;
      case 'card':
        return (
          <Suspense key={row.id}>
            <TurnCard id={id} turn={row.turn} session={session} />
          </Suspense>
        );
      case 'comparison':
        return (
          <Suspense key={row.id}>
            <Comparison id={id} turn={row.turn} session={session} />
          </Suspense>
        );
      case 'group':
        return <CallGroup key={row.id} sessionId={id} calls={row.calls} />;
      case 'end':
        // The latest turn's ending comes with its buttons, after the last page.
        return row.turn < session.turn && <TurnEnding key={row.id} end={row} />;
    }
  };

  // Search finds a message by the mark that follows it.
  const mark = ({ kind, id: item }: Row): ReactNode =>
    (kind === 'user' || kind === 'reply') && <template key={`mark-${item}`} data-item={item} />;

  const pager = (row: Row): ReactNode => {
    const choice = row.kind === 'user' && choices.find(({ turn }) => turn === row.turn);
    return choice && <AnswerPager key={`answers-${row.id}`} id={id} choice={choice} session={session} />;
  };

  return <>{toRows(view.state.items).flatMap((row) => [render(row), mark(row), pager(row)])}</>;
});

/** Leaves out replies that said nothing, and folds each run of reads and searches into one row. */
function toRows(items: ChatItem[]): Row[] {
  const rows: Row[] = [];

  for (const item of items) {
    if (item.kind === 'reply' && !item.isStreaming && !item.text.trim() && !item.reasoning) continue;

    const last = rows.at(-1);
    if (!isLook(item)) rows.push(item);
    else if (last?.kind === 'group') last.calls.push(item);
    else if (last && isLook(last))
      rows[rows.length - 1] = { kind: 'group', id: last.id, calls: [last, item] };
    else rows.push(item);
  }
  return rows;
}

/** A read or search that went well. One that did not keeps a line of its own, where it is seen. */
function isLook(row: Row): row is Extract<ChatItem, { kind: 'call' }> {
  const isReading = row.kind === 'call' && (row.card.view === 'file' || row.card.view === 'list');
  return isReading && (row.status === 'ok' || row.status === 'running');
}
