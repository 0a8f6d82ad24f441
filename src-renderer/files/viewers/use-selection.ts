import { useEffect, useEffectEvent, type RefObject } from 'react';
import type { ViewerProps } from '../viewer-table';

/** Reports the page's own selection while it lies inside an element. */
export function useSelection(
  element: RefObject<HTMLElement | null>,
  onSelect: ViewerProps['onSelect'],
  placeOf: (range: Range, text: string) => string | undefined,
): void {
  const report = useEffectEvent(() => {
    const selection = getSelection();
    const range = selection?.isCollapsed === false ? selection.getRangeAt(0) : undefined;
    if (!range || !element.current?.contains(range.startContainer)) return onSelect(undefined);

    const text = String(selection);
    onSelect(text.trim() ? () => ({ text, place: placeOf(range, text) }) : undefined);
  });

  useEffect(() => {
    const listener = (): void => report();
    document.addEventListener('selectionchange', listener);
    return () => {
      document.removeEventListener('selectionchange', listener);
      onSelect(undefined);
    };
  }, [onSelect]);
}
