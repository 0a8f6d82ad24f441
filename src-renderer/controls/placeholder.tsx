import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import type { Problem } from '../../core/view-models/types';
import { say, t } from '../app/language';

/** Stands in for a view that has failed, is still loading, or has nothing to show. */
export const Placeholder = observer(function Placeholder(props: {
  view: { state?: object; failure?: Problem };
  empty?: string;
}): ReactElement {
  const { state, failure } = props.view;

  if (failure) {
    return (
      <p className="placeholder tone-bad" role="alert">
        {say(failure.message)}
      </p>
    );
  }
  return state ? (
    <p className="placeholder">{props.empty}</p>
  ) : (
    <p className="placeholder placeholder-late">{t('app.loading')}</p>
  );
});
