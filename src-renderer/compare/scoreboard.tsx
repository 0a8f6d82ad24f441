import { CircleCheck, CircleX, TriangleAlert } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import type { ReactElement, ReactNode } from 'react';
import type { Attempt, Comparison } from '../../core/view-models/types';
import { visibleText } from '../../resources/translations/visible-text';
import { formatNumber, say, t } from '../app/language';
import { ChangeSize } from '../code/file-view';
import { AttemptIcon, AttemptName, AttemptTime, costOf, labelOf, type Numbered } from './attempt-facts';

const MAX_NAMES = 3;

const CHECK_LOOKS = {
  passed: [CircleCheck, 'tone-good'],
  doubtful: [TriangleAlert, 'tone-warn'],
  failed: [CircleX, 'tone-bad'],
} as const;

interface Props {
  comparison: Comparison;
  /** What ends an attempt's row. */
  action: (each: Numbered) => ReactNode;
}

export const Scoreboard = observer(function Scoreboard({ comparison, action }: Props): ReactElement {
  const hasCheck = comparison.check !== null;
  const columns = (['model', 'status', 'check', 'changes', 'steps', 'time', 'cost'] as const).filter(
    (column) => hasCheck || column !== 'check',
  );

  return (
    <table className="scoreboard" aria-label={t('board.scoreboard')}>
      <thead>
        <tr>
          {columns.map((column) => (
            <th key={column} scope="col" className={`score-${column}`}>
              {t(`board.column.${column}`)}
            </th>
          ))}
          <th scope="col" aria-label={t('board.keep')} />
        </tr>
      </thead>
      {comparison.attempts.map((attempt, index) => {
        const each = { attempt, number: index + 1 };
        const notes = notesOn(attempt);
        return (
          <tbody key={attempt.session} aria-label={labelOf(each)}>
            <tr>
              <th scope="row" className="score-model">
                <AttemptName {...each} />
              </th>
              <td>
                <span className="score-fact">
                  <AttemptIcon attempt={attempt} />
                  <span aria-hidden>{t(`board.status.${attempt.status}`)}</span>
                </span>
              </td>
              {hasCheck && <td>{checkOf(attempt)}</td>}
              <td>{changesOf(attempt)}</td>
              <td className="score-steps">{t('board.steps', { count: attempt.steps })}</td>
              <td className="score-time">
                <AttemptTime attempt={attempt} />
              </td>
              <td className="score-cost">{costOf(attempt)}</td>
              <td className="score-action">{action(each)}</td>
            </tr>
            {notes.length > 0 && (
              <tr className="score-notes">
                <td colSpan={columns.length + 1}>{notes}</td>
              </tr>
            )}
          </tbody>
        );
      })}
    </table>
  );
});

/** A pass that came with changed tests proves little, so it is never shown as a plain one. */
function checkOf({ check, changes }: Attempt): ReactNode {
  if (!check) return changes && <span className="muted">{t('board.check.none')}</span>;

  const isDoubtful = check.isPassed && Boolean(changes?.changedTests.length);
  const passed = isDoubtful ? 'doubtful' : 'passed';
  const [Icon, tone] = CHECK_LOOKS[check.isPassed ? passed : 'failed'];
  return (
    <span className="score-fact">
      <Icon className={tone} />
      {t(check.isPassed ? 'board.check.passed' : 'board.check.failed')}
    </span>
  );
}

function changesOf({ changes }: Attempt): ReactNode {
  if (!changes) return null;
  if (changes.total === 0) return <span className="muted">{t('board.noChanges.short')}</span>;

  const { total, added, removed } = changes;
  return (
    <span className="score-fact">
      {t('board.files', { count: total === 1 ? 1 : formatNumber(total) })}
      {added + removed > 0 && <ChangeSize added={added} removed={removed} />}
    </span>
  );
}

function notesOn({ problem, changes, status }: Attempt): ReactElement[] {
  const { changedTests = [], notBrought } = changes ?? {};
  const notes: [tone: string, text: string | false][] = [
    ['tone-warn', changedTests.length > 0 && t('board.changedTests', { names: listOf(changedTests) })],
    // The status already says that it was stopped.
    [status === 'failed' ? 'tone-bad' : 'muted', status !== 'stopped' && !!problem && say(problem.message)],
    ['muted', !!notBrought?.names.length && t('board.notBrought', { names: listOf(notBrought.names) })],
    ['muted', !!notBrought?.commits && t('board.commits', { count: notBrought.commits })],
  ];
  return notes.flatMap(([tone, text]) =>
    text
      ? [
          <p key={text} className={tone}>
            {text}
          </p>,
        ]
      : [],
  );
}

export function listOf(names: string[]): string {
  const listed = names.slice(0, MAX_NAMES).map((name) => visibleText(name));
  if (names.length > MAX_NAMES) listed.push(t('changes.more', { count: names.length - MAX_NAMES }));
  return listed.join(', ');
}
