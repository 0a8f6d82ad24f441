import { Check, Copy } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useState, type ReactElement } from 'react';
import { attempt } from '../app/actions';
import { t } from '../app/language';
import { IconButton } from './button';
import { copyText } from './copy-text';

const CONFIRM_MS = 1500;

export const CopyButton = observer(function CopyButton({ text }: { text: string }): ReactElement {
  const [isCopied, setCopied] = useState(false);

  const copy = async (): Promise<void> => {
    await copyText(text);
    setCopied(true);
    setTimeout(() => setCopied(false), CONFIRM_MS);
  };

  return (
    <IconButton
      icon={isCopied ? Check : Copy}
      label={t(isCopied ? 'action.copied' : 'action.copy')}
      onClick={() => attempt(copy())}
    />
  );
});
