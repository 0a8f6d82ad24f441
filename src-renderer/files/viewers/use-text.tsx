import { useState, type ReactElement } from 'react';
import type { TextPart } from '../../../core/view-models/types';
import { formatBytes, t } from '../../app/language';
import { useView } from '../../app/use-view';
import { Placeholder } from '../../controls/placeholder';
import type { ViewerProps } from '../viewer-table';
import { Foot, Pager, Unshown } from './viewer-controls';

interface Text {
  part: TextPart | undefined;
  isLoading: boolean;
  /** What to show while there is no part. */
  instead: ReactElement;
  foot: (fact?: string) => ReactElement | undefined;
  /** Stays the same object until the answer to a `reread` has come. */
  reading: object | undefined;
  reread: () => void;
}

/** A file's text, or of a large one the part that the user has turned to. It follows the disk. Call it in an `observer`. */
export function useText({ file, target }: ViewerProps): Text {
  const { id, name: path, turn } = file;
  const [turned, setTurned] = useState<{ target: object; part: number }>();
  const [round, setRound] = useState(0);

  const wanted = turned?.target === target ? { part: turned.part } : { line: target.line };
  const view = useView('fileText', JSON.stringify({ id, path, turn, ...wanted, round }), {
    keepsPrevious: true,
  });
  const { state } = view;
  const part = state?.value?.part ?? undefined;
  const failure = view.failure ?? state?.problem ?? undefined;

  const foot = (fact = ''): ReactElement | undefined => {
    if (!part) return undefined;
    const { encoding, isGuess, partCount } = part;
    const facts = [fact, formatBytes(file.size), isGuess ? t('viewer.guessed', { encoding }) : encoding];

    return partCount === 1 ? (
      <Foot facts={facts} />
    ) : (
      <Foot facts={[t('viewer.readOnly'), ...facts.slice(1)]}>
        <Pager
          label={t('viewer.part')}
          index={part.part}
          count={partCount}
          onGo={(index) => setTurned({ target, part: index })}
        />
      </Foot>
    );
  };

  return {
    part,
    isLoading: !state && !failure,
    instead: state?.value ? <Unshown file={file} why="viewer.unknown" /> : <Placeholder view={{ failure }} />,
    foot,
    reading: state,
    reread: () => setRound((earlier) => earlier + 1),
  };
}
