import { Check, Copy } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useState, type ReactElement } from 'react';
import { attempt } from '../app/actions';
import { t } from '../app/language';
import { IconButton } from './button';
import { copyText } from './copy-text';

const CONFIRM_MS = 1500;

interface Props {
  text: string;
  /** The same with its formatting, for a program that takes that. */
  html?: () => Promise<string>;
}

export const CopyButton = observer(function CopyButton({ text, html }: Props): ReactElement {
  const [isCopied, setCopied] = useState(false);

  const copy = async (): Promise<void> => {
    await copyText(text, html);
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
