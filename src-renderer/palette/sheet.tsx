import './palette.css';
import { useLayoutEffect, useRef, type ReactElement, type ReactNode } from 'react';
import { showSheet } from './action-table';
import { capsOf } from './keys';

/** A modal that Escape or a click beside it closes, and that gives the focus back. */
export function Sheet({ label, children }: { label: string; children: ReactNode }): ReactElement {
  const dialog = useRef<HTMLDialogElement>(null);

  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    return () => element?.close();
  }, []);

  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- the keyboard has Escape
    <dialog
      ref={dialog}
      className="sheet"
      aria-label={label}
      onCancel={() => showSheet(null)}
      onPointerDown={({ target, currentTarget }) => target === currentTarget && showSheet(null)}
    >
      {children}
    </dialog>
  );
}

export function Keys({ keys }: { keys: string }): ReactElement {
  return (
    <span className="keys">
      {capsOf(keys).map((cap) => (
        <kbd key={cap}>{cap}</kbd>
      ))}
    </span>
  );
}
