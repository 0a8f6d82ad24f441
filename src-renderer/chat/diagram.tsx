import { Code, Image, LoaderCircle } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useState, type ReactElement } from 'react';
import { isDark } from '../app/appearance';
import { engine } from '../app/connection';
import { t } from '../app/language';
import { useAnswerTo } from '../app/use-answer-to';
import { CodeBlock, Scrollable } from '../code/code-block';
import { IconButton } from '../controls/button';
import { CopyButton } from '../controls/copy-button';

/** A wide diagram shrinks to this share of its size, and then scrolls, so that its words stay readable. */
const LEAST_SCALE = 0.7;

interface Props {
  kind: 'mermaid' | 'svg';
  source: string;
  /** Set while its end has yet to come. */
  isGrowing: boolean;
}

/** It is only ever an `<img>`, in which a browser runs no script and loads nothing. */
export const Diagram = observer(function Diagram({ kind, source, isGrowing }: Props): ReactElement {
  const [showsSource, setShowsSource] = useState(false);
  const [broken, setBroken] = useState<string>();
  const wantsDark = isDark();

  const { state: picture, isStale } = useAnswerTo(isGrowing ? '' : `${wantsDark} ${source}`, async () =>
    isGrowing ? null : engine.call('reply.diagram', { kind, source, isDark: wantsDark }),
  );
  const hasFailed = picture ? picture.url === broken : !isGrowing && !isStale;

  const toggle = (
    <IconButton
      icon={showsSource ? Image : Code}
      label={t(showsSource ? 'diagram.showPicture' : 'diagram.showSource')}
      onClick={() => setShowsSource(!showsSource)}
    />
  );
  const language = kind === 'svg' ? 'xml' : '';
  if (hasFailed) return <CodeBlock code={source} language={language} title={t('diagram.failed', { kind })} />;

  const body = (): ReactElement => {
    if (showsSource) return <CodeBlock code={source} language={language} isGrowing={isGrowing} />;
    if (!picture)
      return (
        <p className="quiet-line">
          <LoaderCircle className="spin" />
          {t('diagram.drawing')}
        </p>
      );

    const { url, width, needsPaper } = picture;
    return (
      <Scrollable>
        <img
          className={needsPaper ? `diagram-${kind} paper` : `diagram-${kind}`}
          src={url}
          width={width}
          style={kind === 'mermaid' ? { minWidth: width * LEAST_SCALE } : undefined}
          alt={t('diagram.title')}
          data-source={source}
          onError={() => setBroken(url)}
        />
      </Scrollable>
    );
  };

  return (
    <figure className="code code-titled diagram">
      <div className="code-head">
        <span className="truncate spacer">{kind}</span>
        {toggle}
        <CopyButton text={source} />
      </div>
      {body()}
    </figure>
  );
});
