import { CircleCheck, MessageSquareQuote, Target, TriangleAlert } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import type { GoalReport, TestChange } from '../../core/view-models/types';
import { visibleText } from '../../resources/translations/visible-text';
import { formatDuration, say, t } from '../app/language';
import { Disclosure } from '../chat/disclosure';
import { ChangeSize, DiffView } from '../code/file-view';
import { StatusIcon } from '../controls/status-icon';
import { revealCall } from '../workbench/workbench-state';

/** So many diffs are open from the start. */
const OPEN_DIFFS = 2;

/** A goal's part of the card: first whatever casts doubt on the check, then its verdict and each round. */
export const GoalRounds = observer(function GoalRounds({ goal }: { goal: GoalReport }): ReactElement {
  const { command, criteria = '', status, isOpinion, testsChanged, rounds, tests } = goal;
  const isMet = status === 'met';
  const added = tests.changes.filter(({ isAlarming }) => !isAlarming).map(({ path }) => visibleText(path));

  let icon = <Target className="muted" />;
  if (isMet) icon = <CircleCheck className={testsChanged ? 'tone-warn' : 'tone-good'} />;
  if (isMet && isOpinion) icon = <MessageSquareQuote className="muted" />;

  return (
    <>
      {(testsChanged || tests.isPartial) && <ChangedTests {...goal} />}
      <header className="turn-card-goal">
        {icon}
        <h3>{t(isMet && isOpinion ? 'goal.status.opinion' : `goal.status.${status}`)}</h3>
        <span className={command ? 'truncate muted mono' : 'truncate muted'} title={command ?? criteria}>
          {visibleText(command ?? criteria)}
        </span>
      </header>

      {rounds.length + added.length > 0 && (
        <div className="turn-card-rounds">
          <ol aria-label={t('goal.rounds')}>
            {rounds.map((round, index) => (
              <RoundLine
                key={index}
                round={round}
                number={index + 1}
                isOpinion={isOpinion}
                isLast={index === rounds.length - 1}
              />
            ))}
          </ol>
          {added.length > 0 && <p className="muted">{t('goal.testsAdded', { names: added.join(', ') })}</p>}
        </div>
      )}
    </>
  );
});

const RoundLine = observer(function RoundLine(props: {
  round: GoalReport['rounds'][number];
  number: number;
  isOpinion: boolean;
  isLast: boolean;
}): ReactElement {
  const { round, number, isOpinion, isLast } = props;
  const { step, call, passed, exitCode, durationMs, obstacle, isIdle, findings = [] } = round;
  const notes = [
    t(`goal.round.${isOpinion ? 'opinion' : 'check'}.${passed ? 'passed' : 'failed'}`),
    !passed && exitCode !== undefined && t('evidence.exit', { code: exitCode }),
    isIdle && t('goal.round.idle'),
  ];

  return (
    <li>
      <button type="button" title={t('evidence.hint')} onClick={() => revealCall({ step, call })}>
        <StatusIcon status={passed ? 'ok' : 'error'} />
        {t('goal.round', { round: number })}
        <span className="truncate muted spacer">{notes.filter(Boolean).join(' · ')}</span>
        {durationMs > 0 && <span className="turn-card-state">{formatDuration(durationMs)}</span>}
      </button>
      {obstacle && <p className="tone-warn">{visibleText(say(obstacle))}</p>}
      {findings
        .filter(({ isMet }) => isLast || !isMet)
        .map(({ criterion, isMet, evidence }, index) => (
          <p key={index} className="turn-card-finding">
            <StatusIcon
              status={isMet ? 'ok' : 'error'}
              label={t(`goal.round.opinion.${isMet ? 'passed' : 'failed'}`)}
            />
            <span>
              {visibleText(criterion)} <span className="muted">{visibleText(evidence)}</span>
            </span>
          </p>
        ))}
    </li>
  );
});

const ChangedTests = observer(function ChangedTests({ tests, testsChanged }: GoalReport): ReactElement {
  const { changes, omitted, isPartial } = tests;

  return (
    <div className="turn-card-tests" role="note">
      <h4>
        <TriangleAlert />
        {t(testsChanged ? 'goal.testsChanged' : 'goal.testsUnknown')}
      </h4>
      {testsChanged && <p>{t(isPartial ? 'goal.testsUnknown' : 'goal.testsChanged.why')}</p>}
      {changes
        .filter(({ isAlarming }) => isAlarming)
        .map((change, index) => (
          <ChangedTest key={change.path} {...change} startsOpen={index < OPEN_DIFFS} />
        ))}
      {omitted > 0 && <p>{t('changes.more', { count: omitted })}</p>}
    </div>
  );
});

const ChangedTest = observer(function ChangedTest(props: TestChange & { startsOpen: boolean }): ReactElement {
  const { path, change, to, diff, startsOpen } = props;
  const what = t(`goal.change.${change}`, { to: visibleText(to ?? '') });
  if (change === 'moved')
    return (
      <p>
        <span className="mono">{visibleText(path)}</span> <span className="muted">{what}</span>
      </p>
    );

  const summary = (
    <>
      <span className="truncate mono">{visibleText(path)}</span>
      {what}
      {diff && <ChangeSize {...diff} />}
    </>
  );
  return (
    <Disclosure icon={null} summary={summary} startsOpen={startsOpen}>
      {diff ? <DiffView diff={diff} path={path} /> : t('goal.noDiff')}
    </Disclosure>
  );
});
