import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import type { Choices } from '../app/client-state';
import { t } from '../app/language';
import { useView } from '../app/use-view';
import { Callout } from '../controls/callout';

/** Warns of what the model cannot do, before the message is sent. */
export const AbilityNotices = observer(function AbilityNotices(props: {
  choices: Choices;
  hasImages: boolean;
}): ReactElement | null {
  const { choices, hasImages } = props;
  const abilities = useView(
    'abilities',
    JSON.stringify({ workspace: choices.workspace, model: choices.model, hasImages }),
  ).state;
  if (!abilities) return null;

  const { model, takesImages, usesTools } = abilities;
  return (
    <>
      {hasImages && !takesImages && <Callout tone="warn" text={t('attach.noImages', { model })} />}
      {choices.workspace && !usesTools && <Callout tone="info" text={t('attach.noTools', { model })} />}
    </>
  );
});
