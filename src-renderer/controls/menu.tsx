import { Check, type LucideIcon } from 'lucide-react';
import { DropdownMenu, Popover } from 'radix-ui';
import type { ReactElement, ReactNode } from 'react';

interface MenuProps {
  trigger: ReactElement;
  children: ReactNode;
  /** Set where a choice moves the focus itself. */
  leavesFocus?: boolean;
}

export function Menu({ trigger, children, leavesFocus }: MenuProps): ReactElement {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          className="popup"
          align="start"
          sideOffset={6}
          collisionPadding={8}
          onCloseAutoFocus={(event) =>
            leavesFocus && document.activeElement !== document.body && event.preventDefault()
          }
        >
          {children}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

export interface OptionProps {
  label: string;
  hint?: string;
  icon?: LucideIcon;
  isChosen?: boolean;
  onSelect: () => void;
}

export function MenuItem(props: OptionProps): ReactElement {
  const choice =
    props.isChosen === undefined ? {} : { role: 'menuitemradio', 'aria-checked': props.isChosen };
  return (
    <DropdownMenu.Item className="option" onSelect={props.onSelect} {...choice}>
      <OptionContent {...props} />
    </DropdownMenu.Item>
  );
}

interface PickerProps extends Pick<MenuProps, 'trigger' | 'children'> {
  label: string;
  isOpen: boolean;
  align?: 'start' | 'end';
  onOpenChange: (isOpen: boolean) => void;
}

/** A popup that, unlike a menu, can hold a text field. */
export function Picker({
  trigger,
  label,
  isOpen,
  onOpenChange,
  align = 'start',
  children,
}: PickerProps): ReactElement {
  return (
    <Popover.Root open={isOpen} onOpenChange={onOpenChange}>
      <Popover.Trigger asChild>{trigger}</Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          className="popup picker"
          aria-label={label}
          align={align}
          sideOffset={6}
          collisionPadding={8}
        >
          {children}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

export function PickerOption(props: OptionProps): ReactElement {
  return (
    <button type="button" className="option" aria-current={props.isChosen} onClick={props.onSelect}>
      <OptionContent {...props} />
    </button>
  );
}

export function OptionContent({ label, hint, icon: Icon, isChosen }: OptionProps): ReactElement {
  return (
    <>
      {Icon && <Icon className="muted" />}
      <span className="option-text">
        <span className="truncate">{label}</span>
        {hint && <small>{hint}</small>}
      </span>
      {isChosen && <Check className="tone-busy" />}
    </>
  );
}
