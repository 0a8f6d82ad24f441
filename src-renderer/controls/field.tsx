import { cloneElement, useId, type KeyboardEvent, type ReactElement, type ReactNode } from 'react';

interface Props {
  label: string;
  hint?: ReactNode;
  /** A button that stands beside the control. */
  action?: ReactNode;
  children: ReactElement<{ id?: string; 'aria-describedby'?: string }>;
}

export function Field({ label, hint, action, children }: Props): ReactElement {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <div className="field-control">
        {cloneElement(children, { id, 'aria-describedby': hint ? `${id}-hint` : undefined })}
        {action}
      </div>
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

/** Whether this key was pressed for us. While an input method composes, Enter and Escape are its own. */
export function isKey(event: KeyboardEvent, key: 'Enter' | 'Escape'): boolean {
  // Safari has already ended the composition by now, and only this code still tells.
  return event.key === key && !event.nativeEvent.isComposing && event.keyCode !== 229;
}
