import './markdown.css';
import {
  createElement,
  Fragment,
  memo,
  useContext,
  useEffect,
  useEffectEvent,
  useMemo,
  useState,
  type ReactElement,
} from 'react';
import { stepSpinners } from '../controls/spinners';
import { copyWithSources } from './copy-selection';
import { splitBlocks, splitGrown, type TopBlock } from './markdown-blocks';
import { nodesOf } from './markdown-nodes';
import { PlaceContext, type Place } from './place';

export interface MarkdownProps {
  text: string;
  isGrowing?: boolean;
  /** In a chat, the open session's is the default. */
  place?: Place;
}

/** Text that streams is drawn this often. In every frame, it would leave no time for scrolling and typing. */
const PACE_MS = 80;

// A selection can reach across messages.
document.addEventListener('copy', copyWithSources);

/** A model's Markdown, as React elements. No HTML of the model's is ever parsed, and nothing is fetched without a click. */
export function MarkdownBody({ text, isGrowing = false, place: given }: MarkdownProps): ReactElement {
  const around = useContext(PlaceContext);
  const { session, folder, revision } = given ?? around ?? {};
  const place = useMemo(
    () => (session ? { session, folder, revision } : undefined),
    [session, folder, revision],
  );

  return (
    <PlaceContext value={place}>
      <Blocks text={usePaced(text, isGrowing)} isGrowing={isGrowing} />
    </PlaceContext>
  );
}

/** A long reply has hundreds of blocks, which are not even compared until the paced text has changed. */
const Blocks = memo(function Blocks({ text, isGrowing }: { text: string; isGrowing: boolean }): ReactElement {
  const [parsed, setParsed] = useState(() => ({ text, isGrowing, blocks: splitBlocks(text) }));
  const { blocks } = parsed;

  if (parsed.text !== text || parsed.isGrowing !== isGrowing)
    setParsed({ text, isGrowing, blocks: isGrowing ? splitGrown(parsed, text) : splitBlocks(text) });

  return (
    <div className="markdown">
      {blocks.map((block, index) => (
        <Block
          key={index}
          source={block.source}
          tokens={block.tokens}
          isGrowing={isGrowing && index === blocks.length - 1}
        />
      ))}
    </div>
  );
});

function usePaced(text: string, isGrowing: boolean): string {
  const [shown, setShown] = useState(text);
  const catchUp = useEffectEvent(() => {
    stepSpinners();
    setShown(text);
  });
  const isBehind = isGrowing && shown !== text;

  useEffect(() => {
    const timer = isBehind ? setInterval(catchUp, PACE_MS) : undefined;
    return () => clearInterval(timer);
  }, [isBehind]);

  // A reply that goes on after a pause starts from all that it had.
  if (!isGrowing && shown !== text) setShown(text);
  return isGrowing ? shown : text;
}

/** While a reply streams, only its last block changes, and only that one is drawn again. */
const Block = memo(
  function Block({ tokens, isGrowing }: Omit<TopBlock, 'offset'> & { isGrowing: boolean }): ReactElement {
    return createElement(Fragment, null, ...nodesOf(tokens, isGrowing));
  },
  (before, after) => before.source === after.source && before.isGrowing === after.isGrowing,
);
