import {
  Bot,
  ClipboardList,
  FileText,
  Pencil,
  Search,
  SquareTerminal,
  Wrench,
  type LucideIcon,
} from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { Fragment, useEffect, useState, type ReactElement } from 'react';
import type { CallRow, Card, FileDiff } from '../../core/view-models/types';
import { visibleText } from '../../resources/translations/visible-text';
import { say, t } from '../app/language';
import { useView } from '../app/use-view';
import { CodeBlock } from '../code/code-block';
import { firstChangedLine } from '../code/diff-lines';
import { FileActions } from '../code/file-actions';
import { ChangeSize, DiffView, FileView } from '../code/file-view';
import { Placeholder } from '../controls/placeholder';
import { StatusIcon, toneOf } from '../controls/status-icon';
import { LiveOutput, OutputBlock } from '../tasks/live-output';
import { Disclosure } from './disclosure';
import { StoredImages } from './stored-images';
import { SubagentChat } from './subagent-chat';

const ICONS: Record<Card['view'], LucideIcon> = {
  file: FileText,
  list: Search,
  diff: Pencil,
  terminal: SquareTerminal,
  text: Wrench,
  plan: ClipboardList,
};

/** Most commands have ended by then, and a card that opened and shut at once would only flicker. */
const OPEN_AFTER_MS = 800;

interface Props {
  sessionId: string;
  call: CallRow;
}

export const CallLine = observer(function CallLine({ sessionId, call }: Props): ReactElement {
  const { card, status, change, images, agent } = call;
  const Icon = agent ? Bot : ICONS[card.view];
  const Subject = card.view === 'text' ? 'span' : 'code';
  const isNotable = status !== 'ok' && status !== 'running' && status !== 'queued';
  const isLive = card.view === 'terminal' && status === 'running';
  const isSlow = useHasLasted(isLive, OPEN_AFTER_MS);

  // A screenshot shows unasked. An image that was only read is all that its line holds.
  const isImageFile = images && card.view === 'file';
  const pictures = images && <StoredImages sessionId={sessionId} images={images} className="call-images" />;

  const body = (): ReactElement | undefined => {
    if (agent) {
      const lineOf = (own: CallRow): ReactElement => (
        <CallLine key={own.id} sessionId={agent.session} call={own} />
      );
      return <SubagentChat id={agent.session} lineOf={lineOf} />;
    }
    if (isImageFile) return pictures;
    if (!isLive) return <CallBody sessionId={sessionId} call={call} wasLive={isSlow} />;
    return <LiveOutput sessionId={sessionId} source={`${call.step}/${call.id}`} command={card.subject} />;
  };

  const summary = (
    <>
      <span>{say(card.label)}</span>
      {card.subject && <Subject className="truncate call-subject">{visibleText(card.subject)}</Subject>}
      {card.purpose && <q className="truncate call-purpose">{visibleText(card.purpose)}</q>}
      {agent && <span className="badge">{agent.kind}</span>}
      {change && change.added + change.removed > 0 && (
        <ChangeSize added={change.added} removed={change.removed} />
      )}
      {status === 'running' && call.progress && <CallProgress {...call.progress} />}
      {isNotable && <span className={`call-state ${toneOf(status)}`}>{t(`status.${status}`)}</span>}
    </>
  );

  return (
    <>
      <Disclosure
        icon={status === 'ok' ? <Icon /> : <StatusIcon status={status} />}
        summary={summary}
        // A check that has passed must not push the answer out of view.
        startsOpen={isSlow && !(call.isAside && status === 'ok')}
      >
        {body()}
      </Disclosure>
      {!isImageFile && pictures}
    </>
  );
});

function CallProgress(progress: NonNullable<CallRow['progress']>): ReactElement {
  const { done, total } = progress;
  const message = progress.phrase ? say(progress.phrase) : progress.message;
  const percent = total ? Math.round(100 * Math.min(Math.max(done / total, 0), 1)) : undefined;

  return (
    <span className="call-progress">
      {percent !== undefined && <progress max={100} value={percent} aria-label={t('status.running')} />}
      {percent !== undefined && <span>{percent}%</span>}
      {message ? <span className="truncate">{visibleText(message)}</span> : percent === undefined && done}
    </span>
  );
}

/** Turns true once the condition has held for a while, and stays so: a card does not shut on its reader. */
function useHasLasted(condition: boolean, durationMs: number): boolean {
  const [hasLasted, setLasted] = useState(false);

  useEffect(() => {
    if (!condition) return undefined;
    const timer = setTimeout(() => setLasted(true), durationMs);
    return () => clearTimeout(timer);
  }, [condition, durationMs]);

  return hasLasted;
}

export const CallGroup = observer(function CallGroup(props: {
  sessionId: string;
  calls: CallRow[];
}): ReactElement {
  const { sessionId, calls } = props;
  const reads = calls.filter((call) => call.card.view === 'file').length;
  const searches = calls.length - reads;
  const isRunning = calls.some((call) => call.status === 'running');

  const kind = reads === 0 ? 'chat.searched' : 'chat.read';
  const summary = t(reads > 0 && searches > 0 ? 'chat.readAndSearched' : kind, { reads, searches });

  return (
    <Disclosure icon={isRunning ? <StatusIcon status="running" /> : <Search />} summary={summary}>
      <div>
        {calls.map((call) => (
          <CallLine key={call.id} sessionId={sessionId} call={call} />
        ))}
      </div>
    </Disclosure>
  );
});

function CallDiff({ sessionId, call, diff }: Props & { diff: FileDiff }): ReactElement {
  const { subject } = call.card;
  const paths = [...new Set(diff.hunks.map(({ path = subject }) => path))];

  const files = (paths.length > 0 || diff.moves?.length ? paths : [subject]).map((file, index, all) => {
    const hunks = diff.hunks.filter(({ path = subject }) => path === file);
    const own = { ...diff, hunks, omitted: index === all.length - 1 ? diff.omitted : 0 };
    const actions = <FileActions sessionId={sessionId} path={file} line={firstChangedLine(own)} />;
    return (
      <Fragment key={file}>
        {file !== subject && <code className="truncate muted call-file">{visibleText(file)}</code>}
        <DiffView path={file} diff={own} actions={actions} />
      </Fragment>
    );
  });
  const moves = diff.moves?.map(({ from, to }) => (
    <p key={from} className="muted call-file">
      {visibleText(
        to === undefined ? t('files.trashFile', { path: from }) : t('files.moveFile', { from, to }),
      )}
    </p>
  ));
  return (
    <>
      {files}
      {moves}
    </>
  );
}

/** A call's result, in the view that its tool asked for. */
const CallBody = observer(function CallBody(props: Props & { wasLive: boolean }): ReactElement {
  const { sessionId, call, wasLive } = props;
  const view = useView('step', `${sessionId}/${call.step}`);
  const detail = view.state?.calls[call.id];
  if (!detail) return <Placeholder view={view} empty={t('trajectory.noOutput')} />;

  const { card, status, reason } = call;
  const { input, output, diff } = detail;

  if (diff) return <CallDiff sessionId={sessionId} call={call} diff={diff} />;
  if (status === 'ok' && card.view === 'file' && output)
    return (
      <FileView
        path={card.subject}
        text={output}
        actions={
          <FileActions sessionId={sessionId} path={card.subject} line={Number.parseInt(output) || 1} />
        }
      />
    );

  if (card.view === 'terminal') {
    const result = reason ? say(reason) : output;
    const text = [`$ ${visibleText(card.subject)}`, result].filter(Boolean).join('\n');

    // Whoever watched it run was reading the end, and must not be thrown back to the start.
    return wasLive ? <OutputBlock text={text} /> : <CodeBlock isBounded code={text} />;
  }
  if (output === undefined) return <CodeBlock isBounded code={input} language="json" />;
  return <CodeBlock isBounded code={reason ? say(reason) : output || t('trajectory.noOutput')} />;
});
