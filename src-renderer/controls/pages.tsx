import { observer } from 'mobx-react-lite';
import { Fragment, useState, type ReactElement } from 'react';
import { t } from '../app/language';
import { Button } from './button';

/** The last page may have only just begun, so two are shown. */
const PAGES_AT_FIRST = 2;

/** Shows the end of a long session, and other pages on request. */
export const Pages = observer(function Pages(props: {
  count: number;
  /** A page to show as well, without those between it and the end. It stays once it has been shown. */
  wanted?: number;
  render: (page: number) => ReactElement;
}): ReactElement {
  const { count, wanted } = props;
  const [start] = useState(count - PAGES_AT_FIRST);
  const [asked, setAsked] = useState<number[]>([]);
  const [visited, setVisited] = useState<number[]>([]);

  // Stepping through matches must not end up with the whole session on screen.
  if (wanted !== undefined && visited[0] !== wanted) setVisited([wanted, ...visited.slice(0, 1)]);

  // A rewind can leave fewer pages than there were.
  const first = Math.max(0, Math.min(start, count - PAGES_AT_FIRST));
  const end = Array.from({ length: count - first }, (_, index) => first + index);
  const shown = new Set([...asked, ...visited, ...end].filter((page) => page < count));

  const opener = (page: number, label: string): ReactElement | false =>
    page >= 0 &&
    page < count &&
    !shown.has(page) && (
      <Button
        look="quiet"
        className="pages-earlier"
        aria-expanded={false}
        onClick={() => setAsked([...asked, page])}
      >
        {label}
      </Button>
    );

  const [top = 0, ...pages] = [...shown].sort((a, b) => a - b);
  return (
    <>
      {opener(top - 1, t('app.earlier'))}
      {(count > 0 ? [top, ...pages] : []).map((page) => (
        <Fragment key={page}>
          {page > top && opener(page - 1, t('app.earlier'))}
          {props.render(page)}
          {opener(page + 1, t('pages.later'))}
        </Fragment>
      ))}
    </>
  );
});
