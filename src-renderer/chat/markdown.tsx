import { observable, runInAction } from 'mobx';
import { observer } from 'mobx-react-lite';
import { useEffect, type ReactNode } from 'react';
import type { MarkdownBody, MarkdownProps } from './markdown-body';

/** React's own `lazy` would hold the first reply back for 300 ms. */
const body = observable.box<typeof MarkdownBody | 'failed' | undefined>(undefined, { deep: false });

export function loadMarkdown(): void {
  import('./markdown-body').then(
    (loaded) => runInAction(() => body.set(loaded.MarkdownBody)),
    () => runInAction(() => body.set('failed')),
  );
}

/** Loads the parser on first use. If that cannot be fetched, the text is shown as it was written. */
export const Markdown = observer(function Markdown(props: MarkdownProps): ReactNode {
  const Body = body.get();
  useEffect(() => (Body ? undefined : loadMarkdown()), [Body]);

  if (Body === 'failed') return <p className="reasoning">{props.text}</p>;
  return Body && <Body {...props} />;
});
