import { observer } from 'mobx-react-lite';
import { Fragment, useState, type ReactElement } from 'react';
import { t } from '../app/language';
import { Button } from './button';

/** The last page may have only just begun, so two are shown. */
const PAGES_AT_FIRST = 2;

/** Shows the end of a long session, and earlier pages on request. */
export const Pages = observer(function Pages(props: {
  count: number;
  render: (page: number) => ReactElement;
}): ReactElement {
  const usual = Math.max(0, props.count - PAGES_AT_FIRST);
  const [first, setFirst] = useState(usual);
  // A rewind can take away the pages that were shown.
  if (first > usual) setFirst(usual);

  const pages = Array.from({ length: props.count - first }, (_, index) => first + index);

  return (
    <>
      {first > 0 && (
        <Button
          look="quiet"
          className="pages-earlier"
          aria-expanded={false}
          onClick={() => setFirst(first - 1)}
        >
          {t('app.earlier')}
        </Button>
      )}
      {pages.map((page) => (
        <Fragment key={page}>{props.render(page)}</Fragment>
      ))}
    </>
  );
});
