import './markdown.css';
import MarkdownIt, { type Env } from 'markdown-it';
import { createElement, Fragment, memo, useMemo, type ReactElement, type ReactNode } from 'react';
import { CodeBlock } from '../code/code-block';

const parser = new MarkdownIt({ html: false, linkify: true, breaks: true });

// Otherwise `main.py` and `README.md` would become links to other people's domains.
parser.linkify.set({ fuzzyLink: false });

type Token = ReturnType<typeof parser.parse>[number];

const OPENABLE = /^(https?|mailto):/i;

/**
 * A model's Markdown, as React elements. No string from the model is ever parsed as HTML, and an
 * image is a link, so nothing is fetched without a click.
 */
export function Markdown({ text, isGrowing = false }: { text: string; isGrowing?: boolean }): ReactElement {
  const blocks = useMemo(() => splitBlocks(text), [text]);

  return (
    <div className="markdown">
      {blocks.map((block, index) => (
        <Block key={index} {...block} isGrowing={isGrowing && index === blocks.length - 1} />
      ))}
    </div>
  );
}

interface TopBlock {
  source: string;
  tokens: Token[];
}

function splitBlocks(text: string): TopBlock[] {
  const lines = text.split(/\r\n?|\n/);
  const env: Env = {};
  const tokens = parser.parse(text, env);
  const blocks: TopBlock[] = [];

  // A link's definition can arrive after the block that uses it.
  const references = JSON.stringify(env.references ?? '');

  for (const token of tokens) {
    if (token.level === 0 && token.nesting !== -1) {
      blocks.push({ source: references + lines.slice(...(token.map ?? [])).join('\n'), tokens: [] });
    }
    blocks.at(-1)?.tokens.push(token);
  }
  return blocks;
}

/** While a reply streams, only its last block changes, and only that one is drawn again. */
const Block = memo(
  function Block({ tokens, isGrowing }: TopBlock & { isGrowing: boolean }): ReactElement {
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
