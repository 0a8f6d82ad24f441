import MarkdownIt from 'markdown-it';
import { parse as parseYaml } from 'yaml';
import { describeIssues, errorText } from '../errors/user-error';
import { chartSchema, type Chart } from './chart';
import { DocumentError } from './document-error';

/** Text in one style, or a picture within a line. A line break is `\n`. */
export interface Run {
  text: string;
  isBold?: boolean;
  isItalic?: boolean;
  isStruck?: boolean;
  isCode?: boolean;
  link?: string;
  /** The picture's address, and then `text` describes it. */
  image?: string;
}

export type Alignment = 'left' | 'center' | 'right';

export type Block =
  | { kind: 'heading'; level: number; runs: Run[] }
  | { kind: 'paragraph'; runs: Run[] }
  /** A numbered one has the number that it starts at. */
  | { kind: 'list'; start?: number; items: Block[][] }
  | { kind: 'quote'; blocks: Block[] }
  | { kind: 'code'; language: string; text: string }
  /** The first row is the header. */
  | { kind: 'table'; alignments: (Alignment | undefined)[]; rows: Run[][][] }
  | { kind: 'chart'; chart: Chart }
  | { kind: 'rule' };

const parser = new MarkdownIt({ html: false, breaks: true });
parser.normalizeLink = (address) => address;
// A line of dashes under a line of text is meant as the start of a slide, and not as a heading.
parser.disable('lheading');
// `[^1]: Smith` is meant as a footnote, and would vanish as the address of a link. The backslash keeps it as text.
parser.core.ruler.after('normalize', 'footnotes', (state) => {
  state.src = state.src.replace(/^(```|~~~).*?^\1|^\[\^(?=[^\]\n]+\]:)/gms, (found, fence?: string) =>
    fence ? found : `\\${found}`,
  );
});

type Token = ReturnType<typeof parser.parse>[number];

interface Branch {
  token: Token;
  children: Branch[];
}

const STYLES: Record<string, Partial<Run> | undefined> = {
  strong: { isBold: true },
  em: { isItalic: true },
  s: { isStruck: true },
};

/** The Markdown that a document, a deck or a PDF is made from. */
export function outlineOf(markdown: string): Block[] {
  return treeOf(parser.parse(markdown, {})).map(blockOf);
}

export function imagesIn(markdown: string): string[] {
  const inline = parser.parse(markdown, {}).flatMap(({ children }) => children ?? []);
  return [
    ...new Set(inline.flatMap((token) => (token.type === 'image' ? String(token.attrGet('src')) : []))),
  ];
}

function treeOf(tokens: Token[]): Branch[] {
  const top: Branch[] = [];
  const open = [top];

  for (const token of tokens) {
    const branch: Branch = { token, children: treeOf(token.children ?? []) };
    if (token.nesting === -1) open.pop();
    else open.at(-1)?.push(branch);
    if (token.nesting === 1) open.push(branch.children);
  }
  return top;
}

function blockOf({ token, children }: Branch): Block {
  const items = (): Block[][] => children.map((item) => item.children.map(blockOf));

  switch (token.type) {
    case 'heading_open':
      return { kind: 'heading', level: Number(token.tag.slice(1)), runs: runsOf(children) };
    case 'bullet_list_open':
      return { kind: 'list', items: items() };
    case 'ordered_list_open':
      return { kind: 'list', start: Number(token.attrGet('start') ?? 1), items: items() };
    case 'blockquote_open':
      return { kind: 'quote', blocks: children.map(blockOf) };
    case 'table_open':
      return tableOf(children.flatMap((section) => section.children));
    case 'hr':
      return { kind: 'rule' };
    case 'fence':
    case 'code_block':
      if (token.info.trim() === 'chart') return { kind: 'chart', chart: chartOf(token.content) };
      return { kind: 'code', language: token.info.trim(), text: token.content.replace(/\n$/, '') };
    default:
      return { kind: 'paragraph', runs: runsOf(children) };
  }
}

function tableOf(rows: Branch[]): Block {
  const alignmentOf = ({ token }: Branch): Alignment | undefined =>
    /left|center|right/.exec(String(token.attrGet('style')))?.[0] as Alignment | undefined;

  return {
    kind: 'table',
    alignments: rows[0]?.children.map(alignmentOf) ?? [],
    rows: rows.map((row) => row.children.map((cell) => runsOf(cell.children))),
  };
}

function runsOf(branches: Branch[], style: Partial<Run> = {}): Run[] {
  return branches.flatMap(({ token, children }): Run[] => {
    const text = token.content;
    if (token.type === 'text') return text ? [{ ...style, text: text.replace(/<br\s*\/?>/gi, '\n') }] : [];
    if (token.type === 'code_inline') return [{ ...style, text, isCode: true }];
    if (token.type === 'image') return [{ ...style, text, image: String(token.attrGet('src')) }];
    if (token.type.endsWith('break')) return [{ ...style, text: '\n' }];

    const own = token.tag === 'a' ? { link: String(token.attrGet('href')) } : STYLES[token.tag];
    return runsOf(children, { ...style, ...own });
  });
}

function chartOf(source: string): Chart {
  let fault: string;
  try {
    const { data, error } = chartSchema.safeParse(parseYaml(source));
    if (data) return data;
    fault = describeIssues(error.issues);
  } catch (error) {
    fault = errorText(error).split('\n')[0] ?? '';
  }
  throw new DocumentError(
    `was not written, because a chart is wrong (${fault}). Write it as {type: column, title: Sales, categories: [Q1, Q2], series: [{name: North, values: [3, 4]}]}.`,
  );
}
