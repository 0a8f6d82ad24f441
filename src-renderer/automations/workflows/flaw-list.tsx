import { useReactFlow } from '@xyflow/react';
import { TriangleAlert } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import { say, t } from '../../app/language';
import type { Editor } from './editor';

export const FlawList = observer(function FlawList({ editor }: { editor: Editor }): ReactElement | null {
  const flow = useReactFlow();
  const { flaws } = editor.findings;
  if (flaws.length === 0) return null;

  const reveal = (id: string): void => {
    editor.set({ selection: [id] });
    // The form takes some of the canvas first.
    requestAnimationFrame(
      () => void flow.fitView({ nodes: [{ id }], maxZoom: flow.getZoom(), duration: 200 }),
    );
  };

  return (
    <section className="flow-flaws" aria-labelledby="flow-flaws">
      <h2 id="flow-flaws">
        <TriangleAlert className="tone-warn" />
        {t('editor.flaws', { count: flaws.length })}
      </h2>
      <ul>
        {flaws.map(({ node, message }, index) => (
          <li key={index}>
            <button type="button" className="option" onClick={() => reveal(node)}>
              <code>{node}</code>
              <span>{say(message)}</span>
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
});
