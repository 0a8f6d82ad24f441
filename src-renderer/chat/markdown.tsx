import './markdown.css';
import { createElement, Fragment, memo, useState, type ReactElement, type ReactNode } from 'react';
import { CodeBlock } from '../code/code-block';
import { splitBlocks, splitGrown, type Token, type TopBlock } from './markdown-blocks';

const OPENABLE = /^(https?|mailto):/i;

/**
 * A model's Markdown, as React elements. No string from the model is ever parsed as HTML, and an
 * image is a link, so nothing is fetched without a click.
 */
export function Markdown({ text, isGrowing = false }: { text: string; isGrowing?: boolean }): ReactElement {
  const [parsed, setParsed] = useState(() => ({ text, isGrowing, blocks: splitBlocks(text) }));
  const { blocks } = parsed;

  if (parsed.text !== text || parsed.isGrowing !== isGrowing)
    setParsed({ text, isGrowing, blocks: isGrowing ? splitGrown(parsed, text) : splitBlocks(text) });

  return (
    <div className="markdown">
      {blocks.map((block, index) => (
        <Block
          key={index}
          source={block.source}
          tokens={block.tokens}
          isGrowing={isGrowing && index === blocks.length - 1}
        />
      ))}
    </div>
  );
}

/** While a reply streams, only its last block changes, and only that one is drawn again. */
const Block = memo(
  function Block({ tokens, isGrowing }: Omit<TopBlock, 'offset'> & { isGrowing: boolean }): ReactElement {
    return createElement(Fragment, null, ...toNodes(tokens, isGrowing));
  },
  (before, after) => before.source === after.source && before.isGrowing === after.isGrowing,
);

function toNodes(tokens: Token[], isGrowing: boolean): ReactNode[] {
  const root: ReactNode[] = [];
  const open: { token: Token; children: ReactNode[] }[] = [];

  for (const token of tokens) {
    if (token.nesting === 1) {
      open.push({ token, children: [] });
      continue;
    }
    const closed = token.nesting === -1 ? open.pop() : undefined;
    (open.at(-1)?.children ?? root).push(
      closed ? container(closed.token, closed.children) : leaf(token, isGrowing),
    );
  }
  return root;
}

function container(token: Token, children: ReactNode[]): ReactNode {
  if (token.hidden) return createElement(Fragment, null, ...children);
  if (token.tag === 'a') return link(String(token.attrGet('href')), children);
  if (token.tag === 'ol') return createElement('ol', { start: token.attrGet('start') }, ...children);

  const align = /text-align:(\w+)/.exec(String(token.attrGet('style')))?.[1];
  const element = createElement(token.tag, { 'data-align': align }, ...children);
  return token.tag === 'table' ? <div className="markdown-table">{element}</div> : element;
}

function leaf(token: Token, isGrowing: boolean): ReactNode {
  switch (token.type) {
    case 'inline':
      return createElement(Fragment, null, ...toNodes(token.children ?? [], isGrowing));
    case 'fence':
    case 'code_block': {
      const [language] = token.info.trim().split(/\s/);
      return (
        <CodeBlock
          code={token.content.replace(/\n$/, '')}
          language={language}
          title={language}
          isGrowing={isGrowing}
        />
      );
    }
    case 'code_inline':
      return <code>{token.content}</code>;
    case 'image':
      return link(String(token.attrGet('src')), [token.content || token.attrGet('src')]);
    case 'softbreak':
    case 'hardbreak':
      return <br />;
    case 'hr':
      return <hr />;
    default:
      return token.content;
  }
}

function link(href: string, children: ReactNode[]): ReactNode {
  if (!OPENABLE.test(href)) return createElement(Fragment, null, ...children);
  return createElement('a', { href, title: href, target: '_blank', rel: 'noreferrer' }, ...children);
}
