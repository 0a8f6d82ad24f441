import './todos.css';
import { History } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import type { Todo, TodoRow } from '../../core/view-models/types';
import { visibleText } from '../../resources/translations/visible-text';
import { t } from '../app/language';
import { StatusIcon, toneOf } from '../controls/status-icon';
import { revealCall } from '../workbench/workbench-state';

/** A check's command and real status, which leads to its run. */
export const Evidence = observer(function Evidence(
  props: Pick<TodoRow, 'check' | 'isStale'> & Required<Pick<Todo, 'evidence'>>,
): ReactElement {
  const { command, step, call, outcome, exitCode, pipeCode } = props.evidence;
  const { isStale, check } = props;
  const status = pipeCode === undefined ? outcome : 'error';
  const code = pipeCode ?? exitCode;

  if (check === 'masked') {
    return (
      <button
        type="button"
        className="todo-evidence"
        title={t('evidence.maskedHint')}
        onClick={() => revealCall({ step, call })}
      >
        <StatusIcon status="unknown" />
        <code className="truncate">{visibleText(command)}</code>
        <span className="tone-warn">{t('evidence.unverified')}</span>
      </button>
    );
  }

  return (
    <button
      type="button"
      className="todo-evidence"
      title={t(isStale ? 'evidence.staleHint' : 'evidence.hint')}
      onClick={() => revealCall({ step, call })}
    >
      {isStale ? <History className="tone-warn" /> : <StatusIcon status={status} />}
      <code className="truncate">{visibleText(command)}</code>
      <span className={isStale && status === 'ok' ? undefined : toneOf(status)}>
        {code === undefined ? t(`status.${status}`) : t('evidence.exit', { code })}
      </span>
      {isStale && <span className="tone-warn">{t('evidence.stale')}</span>}
    </button>
  );
});
