import './modal.css';
import { X } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useLayoutEffect, useRef, type ReactElement, type ReactNode } from 'react';
import { t } from '../app/language';
import { IconButton } from './button';

interface Props {
  title: string;
  className: string;
  /** Stands between the title and the close button. */
  tools?: ReactNode;
  children: ReactNode;
  onClose: () => void;
}

/** Open for as long as it is mounted. It covers the toasts, so it must show its own failures. */
export const Modal = observer(function Modal({
  title,
  className,
  tools,
  children,
  onClose,
}: Props): ReactElement {
  const dialog = useRef<HTMLDialogElement>(null);

  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    element?.focus();
    // Closing it before it goes gives the focus back.
    return () => element?.close();
  }, []);

  return (
    <dialog
      ref={dialog}
      className={`modal ${className}`}
      aria-label={title}
      tabIndex={-1}
      onClose={({ currentTarget }) => currentTarget.open || onClose()}
    >
      <div className="modal-head">
        <h2 className="truncate">{title}</h2>
        {tools}
        <IconButton icon={X} label={t('action.close')} onClick={onClose} />
      </div>
      {children}
    </dialog>
  );
});
