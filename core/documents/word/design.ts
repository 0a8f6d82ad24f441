import { posix } from 'node:path';
import { XML_HEAD, type OfficeFile } from '../office/office-file';
import { attributeOf, childOf, childrenOf, escapeXml, type Element } from '../office/xml';
import { create, TYPES, WORD } from './markup';
import { Styles } from './styles';

/** Word measures in twentieths of a point. */
export const LIST_INDENT = 400;
export const CELL_MARGIN = 110;

const BULLETS = '•–•';
const NUMBERS = ['decimal', 'lowerLetter', 'lowerRoman'];
const MONOSPACE = '<w:rFonts w:ascii="Consolas" w:hAnsi="Consolas" w:cs="Consolas"/>';
const BOLD = '<w:b/><w:bCs/>';
export const RULE = '<w:pBdr><w:bottom w:val="single" w:sz="6" w:space="1" w:color="C9D1DA"/></w:pBdr>';

/** In a document with a theme, `ACCENT` stands for the theme's dark colour. */
const ACCENT = 'w:val="1F3A5F"';

type Definition = [type: 'paragraph' | 'character' | 'table', properties: string];

const size = (points: number): string => `<w:sz w:val="${points * 2}"/><w:szCs w:val="${points * 2}"/>`;
const paragraph = (own: string, run = ''): Definition => [
  'paragraph',
  `<w:pPr>${own}</w:pPr><w:rPr>${run}</w:rPr>`,
];
const spacing = (before: number, after: number): string =>
  `<w:spacing w:before="${before}" w:after="${after}" w:line="240" w:lineRule="auto"/>`;
const line = (side: string, color = 'C9D1DA', width = 4): string =>
  `<w:${side} w:val="single" w:sz="${width}" w:space="0" w:color="${color}"/>`;

const HEADINGS = [16, 13, 11.5, 11, 11, 11, 11, 11, 11].map((points, index): [string, Definition] => [
  `heading ${index + 1}`,
  paragraph(
    `<w:keepNext/><w:keepLines/>${spacing(index === 0 ? 360 : 260, index === 0 ? 120 : 80)}<w:outlineLvl w:val="${index}"/>`,
    `${BOLD}${index > 2 ? '<w:i/>' : ''}<w:color ${ACCENT}/>${size(points)}`,
  ),
]);

/** By the names that Word gives them in every language. */
const DEFINITIONS: Record<string, Definition | undefined> = {
  ...Object.fromEntries(HEADINGS),
  Title: paragraph(
    `<w:keepNext/>${RULE.replace('w:space="1"', 'w:space="8"')}${spacing(0, 280)}`,
    `${BOLD}<w:color ${ACCENT}/>${size(26)}`,
  ),
  'List Paragraph': paragraph(`<w:spacing w:after="60"/><w:ind w:left="${LIST_INDENT}"/>`),
  Quote: paragraph(
    '<w:pBdr><w:left w:val="single" w:sz="18" w:space="10" w:color="C9D1DA"/></w:pBdr><w:ind w:left="300" w:right="300"/>',
    '<w:color w:val="4A5563"/>',
  ),
  'HTML Preformatted': paragraph(
    `<w:pBdr>${['top', 'left', 'bottom', 'right'].map((side) => line(side, 'F3F5F7').replace('space="0"', 'space="5"')).join('')}</w:pBdr><w:shd w:val="clear" w:color="auto" w:fill="F3F5F7"/>${spacing(200, 200)}<w:ind w:left="110" w:right="110"/><w:contextualSpacing/>`,
    `${MONOSPACE}<w:noProof/>${size(9.5)}`,
  ),
  'Table Text': paragraph(`${spacing(60, 60)}<w:ind w:firstLine="0" w:firstLineChars="0"/>`, size(10)),
  footer: paragraph(`${spacing(0, 0)}<w:jc w:val="center"/>`, `<w:color w:val="6B7480"/>${size(9)}`),
  'HTML Code': [
    'character',
    `<w:rPr>${MONOSPACE}${size(10)}<w:shd w:val="clear" w:color="auto" w:fill="F3F5F7"/></w:rPr>`,
  ],
  Hyperlink: ['character', '<w:rPr><w:color w:val="0B5CAD"/><w:u w:val="single"/></w:rPr>'],
  'Report Table': [
    'table',
    `<w:tblPr><w:tblBorders>${line('bottom')}${line('insideH')}</w:tblBorders><w:tblCellMar><w:left w:w="${CELL_MARGIN}" w:type="dxa"/><w:right w:w="${CELL_MARGIN}" w:type="dxa"/></w:tblCellMar></w:tblPr><w:tblStylePr w:type="firstRow"><w:rPr>${BOLD}<w:color ${ACCENT}/></w:rPr><w:tcPr><w:shd w:val="clear" w:color="auto" w:fill="E9EEF4"/></w:tcPr></w:tblStylePr>`,
  ],
};

/** Gives a document's own styles by name, and adds those that it lacks, and lists. */
export class Design {
  private readonly ids = new Map<string, string>();

  constructor(
    readonly file: OfficeFile,
    readonly styles = new Styles(file),
  ) {}

  /** The id, fit for an attribute. */
  style(name: string): string {
    const id = this.ids.get(name) ?? escapeXml(this.styles.idOf(name) ?? this.addStyle(name));
    this.ids.set(name, id);
    return id;
  }

  /** The id of a new list. A numbered one has the number that `level` starts at. */
  addList(start?: number, level = 0): string {
    const root = this.part('numbering');
    const free = (name: string): number =>
      childrenOf(root, name).reduce(
        (most, each) => Math.max(most, Number(attributeOf(each, `${name}Id`)) || 0),
        0,
      ) + 1;
    const [definition, list] = [free('abstractNum'), free('num')];

    const levels = Array.from({ length: 9 }, (_, index) => {
      const format = start === undefined ? 'bullet' : NUMBERS[(index - level + 9) % 3];
      const text = start === undefined ? BULLETS[index % 3] : `%${index + 1}.`;
      return `<w:lvl w:ilvl="${index}"><w:start w:val="${index === level ? (start ?? 1) : 1}"/><w:numFmt w:val="${format}"/><w:lvlText w:val="${text}"/><w:lvlJc w:val="left"/><w:pPr><w:ind w:left="${LIST_INDENT * (index + 1)}" w:hanging="${start === undefined ? 280 : LIST_INDENT}"/></w:pPr></w:lvl>`;
    });

    const last = childOf(root, 'numIdMacAtCleanup') ?? null;
    root.insertBefore(
      create(
        `<w:abstractNum w:abstractNumId="${definition}"><w:multiLevelType w:val="multilevel"/>${levels.join('')}</w:abstractNum>`,
        root,
      ),
      childOf(root, 'num') ?? last,
    );
    root.insertBefore(
      create(`<w:num w:numId="${list}"><w:abstractNumId w:val="${definition}"/></w:num>`, root),
      last,
    );
    return String(list);
  }

  /** The id of a link's relationship. An address that is not the web's, a mailbox or a file beside this one has none. */
  addLink(part: string, address: string): string | undefined {
    const isWhole = /^(https?|mailto|tel):/i.test(address) && URL.canParse(address);
    if (!isWhole && /^[#/\\]|^$|:/.test(address)) return undefined;

    const target = isWhole
      ? new URL(address).href
      : address.toWellFormed().replace(/[^\w%./#-]+/g, encodeURIComponent);
    return this.file.relate(part, 'hyperlink', target, true);
  }

  private addStyle(name: string): string {
    const [type, properties] = DEFINITIONS[name] ?? paragraph('');
    let id = name.replace(/^./, (first) => first.toUpperCase()).replaceAll(' ', '');
    while (this.styles.has(id)) id += '0';

    const normal = type === 'paragraph' && this.styles.idOf('normal');
    const base = normal ? `<w:basedOn w:val="${escapeXml(normal)}"/>` : '';
    const next = /^(heading|Title)/.test(name) ? base.replace('basedOn', 'next') : '';
    const accent = this.file.related(this.file.mainPart, 'theme') ? `${ACCENT} w:themeColor="text2"` : ACCENT;
    const custom = /^(Table Text|Report Table)$/.test(name) ? ' w:customStyle="1"' : '';

    const root = this.part('styles');
    const style = create(
      `<w:style w:type="${type}"${custom} w:styleId="${id}"><w:name w:val="${name}"/>${base}${next}<w:qFormat/>${properties.replaceAll(ACCENT, accent)}</w:style>`,
      root,
    );
    root.appendChild(style);
    this.styles.add(style);
    return id;
  }

  private part(kind: 'styles' | 'numbering'): Element {
    const { file } = this;
    const found = file.related(file.mainPart, kind);
    if (found) return file.edit(found);

    const name = posix.join(posix.dirname(file.mainPart), `${kind}.xml`);
    const namespace = escapeXml(file.xml(file.mainPart).namespaceURI ?? WORD);
    file.put(name, `${XML_HEAD}<w:${kind} xmlns:w="${namespace}"/>`, `${TYPES}.${kind}+xml`);
    file.relate(file.mainPart, kind, name);
    return file.edit(name);
  }
}
