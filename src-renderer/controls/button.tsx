import './controls.css';
import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactElement } from 'react';

interface ButtonProps extends ComponentProps<'button'> {
  look?: 'plain' | 'primary' | 'quiet';
  icon?: LucideIcon;
}

export function Button({
  look = 'plain',
  icon: Icon,
  className = '',
  children,
  ...rest
}: ButtonProps): ReactElement {
  return (
    <button type="button" className={`button button-${look} ${className}`} {...rest}>
      {Icon && <Icon />}
      {children}
    </button>
  );
}

interface IconButtonProps extends ButtonProps {
  icon: LucideIcon;
  label: string;
}

export function IconButton({ label, className = '', ...rest }: IconButtonProps): ReactElement {
  return (
    <Button look="quiet" className={`button-icon ${className}`} aria-label={label} title={label} {...rest} />
  );
}

/** For an answer that can appear under the pointer. The second half of a double click was meant for the button before it. */
export function onOwnClick(run: () => void): (click: { detail: number }) => void {
  return ({ detail }) => {
    if (detail < 2) run();
  };
}
