import { Square, SquareCheck } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import {
  createElement,
  Fragment,
  lazy,
  Suspense,
  type MouseEvent,
  type ReactElement,
  type ReactNode,
} from 'react';
import { drawingOf, languageOf } from '../../core/markdown/dialect';
import { fileInText, isLocalAddress, NAME_IN_PROSE } from '../../core/markdown/file-names';
import { isDisplayed, sourceOf } from '../../core/markdown/maths';
import { t } from '../app/language';
import { CodeBlock } from '../code/code-block';
import { FileLink, Image, Link } from './links';
import { withoutUnfinished, type Token } from './markdown-blocks';
import { Maths } from './maths';

const Diagram = lazy(async () => ({ default: (await import('./diagram')).Diagram }));

/** `isGrowing` is set for the tokens that end a text which is still being written. */
export function nodesOf(tokens: Token[], isGrowing: boolean): ReactNode[] {
  const root: ReactNode[] = [];
  const open: { token: Token; children: ReactNode[] }[] = [];
  const last =
    isGrowing &&
    tokens.findLast(({ nesting, type, content }) => nesting === 0 && (content || type !== 'inline'));

  for (const token of tokens) {
    if (token.nesting === 1) {
      open.push({ token, children: [] });
      continue;
    }
    const closed = token.nesting === -1 ? open.pop() : undefined;
    const isInLink = open.some((each) => each.token.tag === 'a');
    (open.at(-1)?.children ?? root).push(
      closed ? container(closed.token, closed.children) : leaf(token, token === last, isInLink),
    );
  }
  return root;
}

function together(children: ReactNode[]): ReactElement {
  return createElement(Fragment, null, ...children);
}

function container(token: Token, children: ReactNode[]): ReactNode {
  if (token.hidden) return together(children);
  if (token.tag === 'a') return <Link address={String(token.attrGet('href'))}>{together(children)}</Link>;
  if (token.tag === 'ol') return createElement('ol', { start: token.attrGet('start') }, ...children);
  if (token.type === 'note_open')
    return (
      <div className="footnote" data-note={token.info} tabIndex={-1}>
        <div>{together(children)}</div>
      </div>
    );

  const align = /text-align:(\w+)/.exec(String(token.attrGet('style')))?.[1];
  const element = createElement(token.tag, { 'data-align': align }, ...children);
  return token.tag === 'table' ? <div className="markdown-table">{element}</div> : element;
}

function leaf(token: Token, isGrowing: boolean, isInLink: boolean): ReactNode {
  const { type, content, children, info } = token;

  switch (type) {
    case 'inline':
      return together(nodesOf(isGrowing ? withoutUnfinished(children ?? []) : (children ?? []), false));
    case 'fence':
    case 'code_block':
      return fenced(token, isGrowing && !isClosed(token));
    case 'maths':
    case 'maths_block':
      if (info === 'open') return isGrowing ? null : <p className="maths-source">{sourceOf(token)}</p>;
      return <Maths tex={content} source={sourceOf(token)} isDisplayed={isDisplayed(token)} />;
    case 'code_inline':
      return isInLink ? <code>{content}</code> : linked(content, <code>{content}</code>);
    case 'text': {
      const parts = isInLink ? [] : content.split(NAME_IN_PROSE);
      return parts.length > 1
        ? together(parts.map((part, at) => (at % 2 ? linked(part, part) : part)))
        : content;
    }
    case 'image':
      return <Image address={String(token.attrGet('src'))} label={content} isInLink={isInLink} />;
    case 'task':
      return <TaskMark isDone={info === 'done'} />;
    case 'note_mark':
      return <NoteMark number={content} />;
    case 'softbreak':
    case 'hardbreak':
      return <br />;
    case 'hr':
      return <hr />;
    default:
      return content;
  }
}

function linked(text: string, shown: ReactNode): ReactNode {
  if (isLocalAddress(text)) return <Link address={text}>{shown}</Link>;

  const file = fileInText(text);
  return file ? <FileLink {...file}>{shown}</FileLink> : shown;
}

/** A closed fence has a line before its content and one after. */
function isClosed({ map, content }: Token): boolean {
  return map !== null && /(^|\n)$/.test(content) && map[1] - map[0] > content.split('\n').length;
}

function fenced(token: Token, isGrowing: boolean): ReactNode {
  const code = token.content.replace(/\n$/, '');
  const kind = drawingOf(token);
  const language = languageOf(token);

  if (kind === 'math') return isGrowing ? null : <Maths tex={code} source={`$$\n${code}\n$$`} isDisplayed />;
  if (!kind) return <CodeBlock code={code} language={language} title={language} isGrowing={isGrowing} />;
  return (
    <Suspense>
      <Diagram kind={kind} source={code} isGrowing={isGrowing} />
    </Suspense>
  );
}

const TaskMark = observer(function TaskMark({ isDone }: { isDone: boolean }): ReactElement {
  const Icon = isDone ? SquareCheck : Square;
  return (
    <Icon
      className={isDone ? 'task-mark tone-busy' : 'task-mark muted'}
      aria-label={t(isDone ? 'taskList.done' : 'taskList.open')}
    />
  );
});

const NoteMark = observer(function NoteMark({ number }: { number: string }): ReactElement {
  const show = ({ currentTarget }: MouseEvent): void =>
    currentTarget
      .closest('.markdown')
      ?.querySelector<HTMLElement>(`[data-note="${CSS.escape(number)}"]`)
      ?.focus();

  return (
    <button type="button" className="note-mark" aria-label={t('footnote.show', { number })} onClick={show}>
      {number}
    </button>
  );
});
