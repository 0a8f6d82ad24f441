import { CHECK_LAYOUT } from '../drawing';
import type { Draft, Written } from '../format-module';
import { OfficeFile, RELATIONSHIPS, XML_HEAD } from '../office/office-file';
import { lineText } from '../office/text-edit';
import { attributeOf, childOf, escapeXml, parseXml } from '../office/xml';
import { outlineOf } from '../outline';
import { borrowDesign } from './borrow-design';
import { Design } from './design';
import { setAttribute, TYPES, WORD } from './markup';
import { A4, roomOf } from './page';
import { WordText } from './read';
import { BodyWriter, titleOf } from './write-blocks';

const MAIN = 'word/document.xml';
const PREFIXES = `xmlns:w="${WORD}" xmlns:r="${RELATIONSHIPS}"`;
const PACKAGE = 'http://schemas.openxmlformats.org/package/2006';

/** Japanese and Korean use Chinese characters too, so they are known by their own letters. */
const EAST_ASIAN: [letters: RegExp, language: string, font: string][] = [
  [/\p{sc=Hiragana}/u, 'ja-JP', 'Yu Gothic'],
  [/\p{sc=Hangul}/u, 'ko-KR', 'Malgun Gothic'],
];

export async function make({ content, images, style }: Draft): Promise<Written> {
  const blocks = outlineOf(content);
  const file = OfficeFile.blank();
  const putDocument = (body: string): void =>
    file.put(
      MAIN,
      `${XML_HEAD}<w:document ${PREFIXES}><w:body>${body}</w:body></w:document>`,
      `${TYPES}.document.main+xml`,
    );
  putDocument('');
  file.relate('', 'officeDocument', MAIN);

  const [, language = 'zh-CN', font = 'Microsoft YaHei'] =
    EAST_ASIAN.find(([letters]) => letters.test(content)) ?? [];
  const borrowed = style && (await borrowDesign(file, style));
  if (!file.related(MAIN, 'styles')) addPart(file, 'styles', 'styles', baseStyles(language, font));
  setLanguage(file, language);
  const design = new Design(file);

  const section = `<w:sectPr ${PREFIXES}>${borrowed?.section ?? pageNumbers(design) + A4}</w:sectPr>`;
  const room = roomOf(parseXml(section, 'its page set-up').documentElement ?? undefined);

  // Without the mode, Word opens the file as one from 2007.
  const mode =
    '<w:compat><w:compatSetting w:name="compatibilityMode" w:uri="http://schemas.microsoft.com/office/word" w:val="15"/></w:compat>';
  addPart(
    file,
    'settings',
    'settings',
    (borrowed?.hasEvenPages ? '<w:evenAndOddHeaders/>' : '') +
      mode +
      `<w:themeFontLang w:eastAsia="${language}"/>`,
  );
  addTitle(
    file,
    titleOf(blocks)
      ?.runs.map(({ text }) => text)
      .join('') ?? '',
  );

  putDocument(section);
  const margins = borrowed ? new WordText(file).lines.filter(({ element }) => element).map(lineText) : [];
  putDocument(
    new BodyWriter({ design, room, images, tableStyle: borrowed?.tableStyle }).write(blocks) + section,
  );

  const copied = `Its headers and footers came from style_from. Edit them if they do not fit: ${margins.join(' / ').slice(0, 500)}`;
  return { bytes: file.save(), notes: margins.length > 0 ? [copied, CHECK_LAYOUT] : [CHECK_LAYOUT] };
}

function addPart(file: OfficeFile, kind: string, root: string, markup: string): string {
  const name = `word/${kind}.xml`;
  file.put(name, `${XML_HEAD}<w:${root} ${PREFIXES}>${markup}</w:${root}>`, `${TYPES}.${kind}+xml`);
  return file.relate(MAIN, kind, name);
}

/** A design from an English document names no language for Chinese, and Word would guess its fonts and line breaks. */
function setLanguage(file: OfficeFile, language: string): void {
  const part = file.related(MAIN, 'styles') ?? '';
  const own = childOf(file.xml(part), 'docDefaults', 'rPrDefault', 'rPr', 'lang');
  if (own && !/^(zh|ja|ko)/.test(attributeOf(own, 'eastAsia') ?? '')) {
    file.edit(part);
    setAttribute(own, 'eastAsia', language);
  }
}

function baseStyles(language: string, font: string): string {
  const fonts = `<w:rFonts w:ascii="Arial" w:hAnsi="Arial" w:eastAsia="${font}" w:cs="Arial"/>`;

  return `<w:docDefaults><w:rPrDefault><w:rPr>${fonts}<w:sz w:val="21"/><w:szCs w:val="21"/><w:lang w:eastAsia="${language}"/></w:rPr></w:rPrDefault><w:pPrDefault><w:pPr><w:spacing w:after="160" w:line="288" w:lineRule="auto"/></w:pPr></w:pPrDefault></w:docDefaults><w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/><w:qFormat/><w:pPr><w:widowControl/></w:pPr></w:style>`;
}

function pageNumbers(design: Design): string {
  const number = '<w:fldSimple w:instr=" PAGE "><w:r><w:t>1</w:t></w:r></w:fldSimple>';
  const id = addPart(
    design.file,
    'footer',
    'ftr',
    `<w:p><w:pPr><w:pStyle w:val="${design.style('footer')}"/></w:pPr>${number}</w:p>`,
  );
  return `<w:footerReference w:type="default" r:id="${id}"/>`;
}

function addTitle(file: OfficeFile, title: string): void {
  file.put(
    'docProps/core.xml',
    `${XML_HEAD}<cp:coreProperties xmlns:cp="${PACKAGE}/metadata/core-properties" xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>${escapeXml(title)}</dc:title></cp:coreProperties>`,
    'application/vnd.openxmlformats-package.core-properties+xml',
  );
  file.relate('', `${PACKAGE}/relationships/metadata/core-properties`, 'docProps/core.xml');
}
