import { ChevronDown, ChevronRight } from 'lucide-react';
import { useState, type ReactElement, type ReactNode } from 'react';

interface Props {
  icon: ReactNode;
  summary: ReactNode;
  /** Whether it is open until the reader has chosen. */
  startsOpen?: boolean;
  children: ReactNode;
}

/** One quiet line that opens. What it holds is mounted, and so subscribed, only while it is open. */
export function Disclosure({ icon, summary, startsOpen = false, children }: Props): ReactElement {
  const [chosen, setChosen] = useState<boolean>();
  const isOpen = chosen ?? startsOpen;
  const Chevron = isOpen ? ChevronDown : ChevronRight;

  return (
    <div className="disclosure">
      <button type="button" className="quiet-line" aria-expanded={isOpen} onClick={() => setChosen(!isOpen)}>
        {icon}
        {summary}
        <Chevron className="disclosure-chevron" />
      </button>
      {isOpen && <div className="disclosure-body">{children}</div>}
    </div>
  );
}
