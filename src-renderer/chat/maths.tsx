import { useLayoutEffect, useRef, type ReactElement } from 'react';

type Drawing = typeof import('./draw-maths');

let loaded: Drawing | undefined;

interface Props {
  tex: string;
  /** As it was written, which is what Copy and Find take, and what shows if it cannot be drawn. */
  source: string;
  isDisplayed: boolean;
}

/** Until it is drawn, the source holds its place unseen. */
export function Maths({ tex, source, isDisplayed }: Props): ReactElement {
  const element = useRef<HTMLSpanElement>(null);

  useLayoutEffect(() => {
    const box = element.current;
    if (!box) return undefined;
    box.textContent = source;
    box.dataset.state = 'waiting';

    const wanted = new AbortController();
    const draw = (drawing: Drawing): void =>
      (loaded = drawing).drawMaths(box, tex, isDisplayed, wanted.signal);
    if (loaded) draw(loaded);
    else import('./draw-maths').then(draw, () => (box.dataset.state = 'source'));

    return () => wanted.abort();
  }, [tex, source, isDisplayed]);

  return (
    <span
      ref={element}
      className={isDisplayed ? 'maths maths-displayed' : 'maths'}
      data-source={source}
      // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- what scrolls must take the focus
      tabIndex={isDisplayed ? 0 : undefined}
    />
  );
}
