import { ArrowDown } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useEffect, type ReactElement } from 'react';
import { attempt, openSession } from '../app/actions';
import { engine } from '../app/connection';
import { say, t } from '../app/language';
import { useView } from '../app/use-view';
import { Approvals } from '../approval/approvals';
import { Questions } from '../approval/question-card';
import { Composer, type Outgoing } from '../composer/composer';
import { ContextMeter } from '../composer/context-meter';
import { CostMeter } from '../composer/cost-meter';
import { MessageQueue } from '../composer/message-queue';
import { TypeAhead } from '../composer/type-ahead';
import { Button, IconButton } from '../controls/button';
import { Callout } from '../controls/callout';
import { Pages } from '../controls/pages';
import { Placeholder } from '../controls/placeholder';
import { StatusIcon } from '../controls/status-icon';
import { useFollow } from '../controls/use-follow';
import { BranchButton } from '../git/branch-button';
import { Finder } from '../search/find-bar';
import { search } from '../search/search-state';
import { RewindDock } from '../rewind/rewind-dock';
import { goOnWithShown } from '../rewind/shown-answer';
import { SideQuestionButton, SideQuestions } from '../side-questions/side-questions';
import { RunningCommand } from '../terminal/user-command';
import { WorktreeButton } from '../worktrees/worktree-button';
import { AwaySummary } from './away-summary';
import { ChatPage } from './chat-page';
import { Countdown } from './countdown';
import { Header } from './header';
import { loadMarkdown } from './markdown';
import { PlaceContext } from './place';
import { SessionMenu } from './session-menu';
import { TurnEnding } from './turn-ending';

export const OpenSession = observer(function OpenSession(props: {
  id: string;
  recentFolders: string[];
}): ReactElement {
  const { id, recentFolders } = props;
  const view = useView('session', id);
  const { attach, isAway, toEnd } = useFollow();
  const session = view.state;
  const choices = useView('answers', id).state?.choices ?? [];
  useEffect(loadMarkdown, []);

  // It has the same place in both branches, so that it keeps the focus as the session arrives.
  const typeAhead = <TypeAhead id={id} isLoading={!session && !view.failure} />;

  if (!session || session.isDeleted) {
    return (
      <PlaceContext value={{ session: id }}>
        <Header title="" hasWorkbench />
        {typeAhead}
        <div className="column">
          <Placeholder view={view} empty={t('error.sessionMissing', { id })} />
          {(session || view.failure) && <Button onClick={() => openSession(null)}>{t('sidebar.new')}</Button>}
        </div>
      </PlaceContext>
    );
  }

  const isWorking = session.status === 'running' || session.status === 'waiting';
  const send = async ({ command, ...message }: Outgoing, steers = false): Promise<void> => {
    if (!command) await goOnWithShown(id);
    if (command) await engine.call('terminal.run', { id, command });
    else await engine.call('session.message', { id, ...message, steers });
    toEnd();
  };

  // The files that replies name are looked up again between turns.
  const place = { session: id, revision: isWorking ? 0 : session.filesChangedAt };

  return (
    <PlaceContext value={place}>
      <Header title={session.title || t('sidebar.untitled')} hasWorkbench menu={<SessionMenu id={id} />}>
        {session.isTour && <span className="badge">{t('tour.badge')}</span>}
        {session.workspace && <BranchButton id={id} folder={session.workspace} />}
        {session.workspace && <WorktreeButton id={id} folder={session.workspace} />}
      </Header>
      {typeAhead}

      <Finder id={id} revision={`${session.turn}-${isWorking}`} />

      <div className="chat" ref={attach}>
        <section className="column chat-items" aria-label={t('chat.title')} aria-busy={isWorking}>
          {session.isTour && <Callout tone="info" text={t('tour.banner')} />}
          <Pages
            count={session.pageCount}
            wanted={search.target?.session === id ? search.target.page : undefined}
            render={(page) => <ChatPage id={id} page={page} session={session} choices={choices} />}
          />
          {isWorking && session.isCompacting && (
            <output className="quiet-line">
              <StatusIcon status="running" />
              {t('compacted.running')}
            </output>
          )}
          {isWorking && session.wait && <Countdown key={session.wait.until} wait={session.wait} />}
          {!isWorking && session.ended && (
            <TurnEnding end={session.ended} continueIn={session.isReadOnly ? undefined : id} />
          )}
          <RunningCommand id={id} />
        </section>
      </div>

      <div className="column dock">
        {isAway && (
          <IconButton
            icon={ArrowDown}
            look="plain"
            className="dock-to-end"
            label={t('chat.toEnd')}
            onClick={toEnd}
          />
        )}
        {session.warnings.map((warning) => (
          <Callout key={warning.key} tone="warn" text={say(warning)} />
        ))}
        {session.isElsewhere && <Callout tone="info" text={t('app.elsewhere')} />}
        <AwaySummary key={id} id={id} turn={session.turn} isWorking={isWorking} />
        <RewindDock id={id} onSent={toEnd} />
        <SideQuestions id={id} />
        <Approvals id={id} folder={session.workspace} />
        <Questions id={id} />
        {!session.isReadOnly && !session.isElsewhere && (
          <MessageQueue id={id} queue={session.queue} isWorking={isWorking} />
        )}
        {!session.isReadOnly && !session.isElsewhere && (
          <Composer
            sessionId={id}
            choices={session}
            isTour={session.isTour}
            shownProblem={isWorking ? undefined : session.ended?.problem}
            placeholder={
              session.comparisonTurn ? t(isWorking ? 'board.queue' : 'board.chooseFirst') : undefined
            }
            recentFolders={recentFolders}
            onChoose={(changes) => attempt(engine.call('session.update', { id, ...changes }))}
            onSend={(message, { steers }) => send(message, steers)}
            onStop={isWorking ? () => attempt(engine.call('session.stop', { id })) : undefined}
          >
            {!session.isTour && isWorking && <SideQuestionButton id={id} />}
            {!session.isTour && session.context && (
              <ContextMeter
                context={session.context}
                onCompact={() => attempt(send({ text: '/compact', images: [] }))}
              />
            )}
            {!session.isTour && <CostMeter session={session} />}
          </Composer>
        )}
      </div>
    </PlaceContext>
  );
});
