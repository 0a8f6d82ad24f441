import { t } from '../app/language';

/** A page that came over plain http has no clipboard API, and only the old command can copy there. */
export async function copyText(text: string, html?: () => Promise<string>): Promise<void> {
  if (window.isSecureContext) return html ? copyBoth(text, html()) : navigator.clipboard.writeText(text);

  const focused = document.activeElement;
  const box = Object.assign(document.createElement('textarea'), { value: text, readOnly: true });
  Object.assign(box.style, { position: 'fixed', opacity: '0' });

  // Outside an open dialog nothing can be selected.
  (focused?.closest('dialog') ?? document.body).append(box);
  box.select();
  const isCopied = document.execCommand('copy');
  box.remove();

  if (focused instanceof HTMLElement) focused.focus();
  if (!isCopied) throw new Error(t('remote.cannotCopy'));
}

function copyBoth(text: string, html: Promise<string>): Promise<void> {
  const item = new ClipboardItem({
    'text/plain': new Blob([text], { type: 'text/plain' }),
    'text/html': html.then((markup) => new Blob([markup], { type: 'text/html' })),
  });
  return navigator.clipboard.write([item]);
}
