import { Fragment, type ReactElement } from 'react';
import { CopyButton } from '../controls/copy-button';
import { useHighlight } from './use-highlight';

interface Props {
  code: string;
  language?: string;
  /** Shown above the code. */
  title?: string;
  /** Code that is still growing is coloured when it is whole. */
  isGrowing?: boolean;
  /** Long output scrolls within the block. */
  isBounded?: boolean;
}

export function CodeBlock({ code, language = '', title, isGrowing, isBounded }: Props): ReactElement {
  const lines = useHighlight(code, isGrowing ? '' : language);

  return (
    <div className={`code ${title ? 'code-titled' : ''} ${isBounded ? 'code-bounded' : ''}`}>
      <div className="code-head">
        {title && <span className="truncate">{title}</span>}
        <CopyButton text={code} />
      </div>
      <Scrollable>
        <pre>
          {lines.map((line, index) => (
            <Fragment key={index}>
              {index > 0 && '\n'}
              {line}
            </Fragment>
          ))}
        </pre>
      </Scrollable>
    </div>
  );
}

/** What scrolls must take the focus, or a keyboard could not scroll it. */
export function Scrollable({ children }: { children: ReactElement | ReactElement[] }): ReactElement {
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- see above
    <div className="code-body" tabIndex={0}>
      {children}
    </div>
  );
}
