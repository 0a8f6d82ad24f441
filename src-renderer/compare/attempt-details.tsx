import { Maximize2 } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useState, type ReactElement } from 'react';
import type { Attempt, Comparison } from '../../core/view-models/types';
import { visibleLine } from '../../resources/translations/visible-text';
import { t } from '../app/language';
import { useView } from '../app/use-view';
import { CodeBlock } from '../code/code-block';
import { Button, IconButton } from '../controls/button';
import { Modal } from '../controls/modal';
import { viewerOf } from '../files/viewer-table';
import { AttemptChanges } from './attempt-changes';
import { AttemptChat } from './attempt-chat';
import { labelOf } from './attempt-facts';
import { AttemptPreview } from './attempt-preview';
import { SideBySide } from './side-by-side';

export type Detail = 'chat' | 'changes' | 'preview' | 'check';

/** A change to these shows in a page that did not itself change. */
const STYLES_A_PAGE = /\.(css|m?js)$/i;

/** Code wraps too often to be read in a narrower column. */
const NARROWEST_CODE = 330;

interface Props {
  id: string;
  comparison: Comparison;
  width: number;
  detail: Detail | null;
  onChoose: (detail: Detail | null) => void;
}

/** Under the scoreboard: one side of the work, for all attempts at once. */
export const AttemptDetails = observer(function AttemptDetails(props: Props): ReactElement {
  const { id, comparison, width, detail, onChoose } = props;
  const { attempts, check } = comparison;
  const [chosenName, setName] = useState('');
  const [enlarged, setEnlarged] = useState<number>();

  const names = usePreviewNames(attempts);
  const name = names.includes(chosenName) ? chosenName : names[0];
  const offered: Detail[] = ['chat', 'changes', 'preview', ...(check ? (['check'] as const) : [])];
  const large = enlarged === undefined ? undefined : attempts[enlarged - 1];

  const content = (attempt: Attempt): ReactElement => {
    if (detail === 'chat') return <AttemptChat attempt={attempt} />;
    if (detail === 'changes') return <AttemptChanges id={id} attempt={attempt} />;
    if (detail === 'check') return <CheckOutput attempt={attempt} />;
    if (name) return <AttemptPreview attempt={attempt} name={name} />;
    return <p className="attempt-note">{t(attempt.changes ? 'board.noPreview' : 'board.notYet')}</p>;
  };

  return (
    <>
      <div className="attempt-details">
        {offered.map((each) => (
          <Button
            key={each}
            look="quiet"
            aria-pressed={each === detail}
            onClick={() => onChoose(each === detail ? null : each)}
          >
            {t(`board.detail.${each}`)}
          </Button>
        ))}
        {detail === 'preview' && name && (
          <select
            className="input"
            aria-label={t('board.previewFile')}
            value={name}
            onChange={({ target }) => setName(target.value)}
          >
            {names.map((each) => (
              <option key={each} value={each}>
                {visibleLine(each)}
              </option>
            ))}
          </select>
        )}
      </div>

      {detail && (
        <SideBySide
          narrowest={detail === 'changes' || detail === 'check' ? NARROWEST_CODE : undefined}
          attempts={attempts}
          width={width}
          tools={({ number }) => (
            <IconButton
              icon={Maximize2}
              label={t('board.enlarge', { number })}
              onClick={() => setEnlarged(number)}
            />
          )}
        >
          {({ attempt }) => content(attempt)}
        </SideBySide>
      )}

      {large && enlarged && (
        <Modal
          title={labelOf({ attempt: large, number: enlarged })}
          className="attempt-large"
          onClose={() => setEnlarged(undefined)}
        >
          {content(large)}
        </Modal>
      )}
    </>
  );
});

const CheckOutput = observer(function CheckOutput({ attempt }: { attempt: Attempt }): ReactElement {
  const { check, changes } = attempt;
  if (!check) return <p className="attempt-note">{t(changes ? 'board.notChecked' : 'board.notYet')}</p>;
  return (
    <div className="attempt-scroll attempt-changes">
      <CodeBlock isBounded code={check.output || t('trajectory.noOutput')} />
    </div>
  );
});

/** The pages and documents that any attempt has made or changed, pages first. */
function usePreviewNames(attempts: Attempt[]): string[] {
  const changed = attempts
    .flatMap(({ changes }) => changes?.files ?? [])
    .flatMap(({ kind, name }) => (kind === 'removed' ? [] : [name.replaceAll('\\', '/')]));
  const offers = useView('previewOffers', attempts[0]?.session ?? '').state;

  const pages = changed.filter((name) => viewerOf(name).isPage);
  const styled = changed.some((name) => STYLES_A_PAGE.test(name)) ? (offers?.pages ?? []) : [];
  return [...new Set([...pages, ...changed.filter((name) => viewerOf(name).Content), ...styled])];
}
