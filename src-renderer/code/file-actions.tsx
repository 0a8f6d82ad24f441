import { Download, ExternalLink, SquareCode } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import { attempt } from '../app/actions';
import { engine } from '../app/connection';
import { t } from '../app/language';
import { settings } from '../app/use-view';
import { IconButton } from '../controls/button';

interface Props {
  sessionId: string;
  path: string;
  line?: number;
  /** Runs the command. By default a failure is a toast. */
  run?: (work: () => Promise<unknown>) => void;
}

export const FileActions = observer(function FileActions(props: Props): ReactElement {
  const { sessionId: id, path, line, run = (work) => attempt(work()) } = props;
  const open = (): void => run(() => openFile(id, path));

  if (!settings.state?.isDesktop)
    return <IconButton icon={Download} label={t('open.download')} onClick={open} />;
  return (
    <>
      <IconButton
        icon={SquareCode}
        label={t('open.inEditor')}
        onClick={() => run(() => engine.call('file.edit', { id, path, line }))}
      />
      <IconButton icon={ExternalLink} label={t('open.withApp')} onClick={open} />
    </>
  );
});

/** A browser may be on another computer than the file, so there it is downloaded. */
export async function openFile(id: string, path: string): Promise<void> {
  if (settings.state?.isDesktop) return engine.call('file.open', { id, path });

  const { name, data } = await engine.call('file.download', { id, path });
  const bytes = Uint8Array.from(atob(data), (character) => character.charCodeAt(0));
  const href = URL.createObjectURL(new Blob([bytes], { type: 'application/octet-stream' }));

  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href));
}
