import { observer } from 'mobx-react-lite';
import { useEffect, useState, type ReactElement } from 'react';
import type { Problem, RewindGroup, RewindPlan } from '../../core/view-models/types';
import type { StringKey } from '../../resources/translations';
import { openSession } from '../app/actions';
import { engine } from '../app/connection';
import { say, t } from '../app/language';
import { problemOf, useAction } from '../app/use-action';
import { Button } from '../controls/button';
import { Callout, ProblemCard } from '../controls/callout';
import { Modal } from '../controls/modal';
import { Placeholder } from '../controls/placeholder';
import { ask, carryOut, type Choice, type GoingBack } from './going-back';
import { PreviewGroup } from './preview-group';

/** The first is the default. A fork's source goes on, so its files stay unless the user says otherwise. */
const OPTIONS: Record<GoingBack['purpose'], [Choice['what'], ...Choice['what'][]]> = {
  rewind: ['both', 'conversation', 'files'],
  edit: ['both', 'conversation'],
  regenerate: ['both', 'conversation'],
  fork: ['conversation', 'both'],
  rest: ['files'],
  undo: ['files'],
  answer: ['both'],
};

/** These groups go back without a tick. */
const UNASKED = new Set<RewindGroup['kind']>(['restore', 'remove', 'move']);

const FOOTNOTES: Partial<Record<GoingBack['purpose'], StringKey>> = {
  rewind: 'rewind.canUndo',
  rest: 'rewind.canUndo',
  undo: 'rewind.canUndo',
  edit: 'rewind.cannotUndo',
  regenerate: 'answers.replaces',
  answer: 'answers.canReturn',
};

export const RewindDialog = observer(function RewindDialog(props: {
  wish: GoingBack;
  known?: RewindPlan;
}): ReactElement {
  const { wish, known } = props;
  const { purpose, id, turn, message } = wish;
  const [view, setView] = useState<{ state?: RewindPlan; failure?: Problem }>({ state: known });
  const [wanted, setChoice] = useState<Choice>({ what: OPTIONS[purpose][0], names: [], groups: [] });
  const action = useAction();

  useEffect(() => {
    if (known) return;
    engine.call('rewind.preview', { id, turn }).then(
      (state) => setView({ state }),
      (error: unknown) => setView({ failure: problemOf(error) }),
    );
  }, [id, turn, known]);

  const plan = view.state;
  const footnote = FOOTNOTES[purpose];
  const hasChoice = OPTIONS[purpose].length > 1;
  const choice: Choice =
    plan?.obstacle && (hasChoice || purpose === 'answer') ? { ...wanted, what: 'conversation' } : wanted;
  const hasFiles = choice.what !== 'conversation';
  const original = plan?.filesWith;
  const changesFiles = plan?.groups.some(({ kind }) => kind !== 'commands');
  const hasWork =
    choice.names.length + choice.groups.length > 0 || plan?.groups.some(({ kind }) => UNASKED.has(kind));
  const groups =
    plan?.groups.filter(({ kind }) => (kind === 'commands' ? purpose !== 'rest' : hasFiles)) ?? [];

  const summary = ({ turns }: RewindPlan): string => {
    if (purpose === 'fork') return t('rewind.forkShares');
    if (purpose === 'answer') return `${t('answers.replaces')} ${hasFiles ? t('answers.filesFollow') : ''}`;
    if (purpose === 'undo' && turns > 1) return `${t('rewind.laterToo')} ${t('rewind.conversationStays')}`;
    return choice.what === 'files' ? t('rewind.conversationStays') : t('rewind.turns', { count: turns });
  };

  return (
    <Modal title={t(`rewind.title.${purpose}`, { turn })} className="rewind" onClose={() => ask(null)}>
      <div className="rewind-body">
        {message.text.trim() && <blockquote className="truncate">{message.text.slice(0, 300)}</blockquote>}

        {hasChoice && (
          <fieldset className="rewind-what" aria-label={t('rewind.what')}>
            {OPTIONS[purpose].map((what) => (
              <label key={what}>
                <input
                  type="radio"
                  name="what"
                  checked={choice.what === what}
                  disabled={Boolean(plan?.obstacle) && what !== 'conversation'}
                  onChange={() => setChoice({ ...choice, what })}
                />
                {t(`rewind.what.${what}`)}
              </label>
            ))}
          </fieldset>
        )}

        {plan ? (
          <p>
            {summary(plan)} {!hasFiles && changesFiles && t('rewind.filesStay')}
            {hasFiles && !changesFiles && !original && !plan.isImported && t('rewind.noFiles')}
          </p>
        ) : (
          <Placeholder view={view} />
        )}
        {plan?.obstacle && <Callout tone="warn" text={say(plan.obstacle.message)} />}
        {plan?.isImported && hasFiles && <Callout tone="warn" text={t('import.filesStay')} />}
        {original && hasFiles && (
          <Callout tone="info" text={t('rewind.filesWithOriginal')}>
            <Button
              onClick={() => {
                ask(null);
                openSession(original);
              }}
            >
              {t('rewind.openOriginal')}
            </Button>
          </Callout>
        )}
        {plan?.hasOpenComparison && choice.what !== 'files' && purpose !== 'fork' && (
          <Callout tone="warn" text={t('compare.wouldEnd')} />
        )}
        {plan?.isHistoryOff && <Callout tone="warn" text={t('changes.off')} />}
        {groups.map((group) => (
          <PreviewGroup key={group.kind} group={group} choice={choice} onChoose={setChoice} />
        ))}
      </div>

      {action.problem && <ProblemCard problem={action.problem} />}
      <div className="rewind-foot">
        <span>{footnote && t(footnote)}</span>
        <Button onClick={() => ask(null)}>{t('action.cancel')}</Button>
        <Button
          look="primary"
          disabled={!plan || action.isBusy || (choice.what === 'files' && !hasWork)}
          onClick={() => plan && action.run(() => carryOut(wish, plan, choice))}
        >
          {t(`rewind.confirm.${purpose}`)}
        </Button>
      </div>
    </Modal>
  );
});
