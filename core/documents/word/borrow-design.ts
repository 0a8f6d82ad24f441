import { posix } from 'node:path';
import { DocumentError } from '../document-error';
import { OfficeFile } from '../office/office-file';
import { attributeOf, childOf, childrenOf, descendantsOf, escapeXml, type Element } from '../office/xml';
import { isOn } from './markup';
import { Styles } from './styles';

const SHARED_PARTS = ['styles', 'theme', 'numbering', 'fontTable'];
const PAGE_PROPERTIES = ['pgSz', 'pgMar', 'pgBorders', 'cols', 'titlePg', 'bidi', 'docGrid'];

export interface Borrowed {
  /** What goes into the `sectPr`. */
  section: string;
  hasEvenPages: boolean;
  tableStyle?: string;
}

/** Copies the styles, theme, page set-up, headers and footers of another document, and nothing that its body holds. */
export async function borrowDesign(file: OfficeFile, bytes: Buffer): Promise<Borrowed> {
  const { source, body } = await opened(bytes);
  const relations = source.relations(source.mainPart);
  const take = (kind: string, part: string): string => {
    copyPart(source, file, part);
    return file.relate(file.mainPart, kind, part);
  };

  for (const kind of SHARED_PARTS) {
    const part = source.related(source.mainPart, kind);
    if (part) take(kind, part);
  }

  // A section without a header of its own has that of the one before it.
  const sections = sectionsUpToLongest(body);
  const references = ['header', 'footer'].flatMap((kind) =>
    ['default', 'first', 'even'].map((type) => {
      const own = sections.flatMap((each) => childrenOf(each, `${kind}Reference`));
      const id = attributeOf(
        own.findLast((each) => attributeOf(each, 'type') === type),
        'r:id',
      );
      const part = relations.find((each) => each.id === id && source.has(each.target))?.target;
      return part ? `<w:${kind}Reference w:type="${type}" r:id="${take(kind, part)}"/>` : '';
    }),
  );
  const page = PAGE_PROPERTIES.flatMap((name) => childrenOf(sections.at(-1), name)).map(String);

  const styles = new Styles(source);
  const tableStyle = descendantsOf(body, 'tblStyle')
    .map((each) => attributeOf(each, 'val'))
    .find((id) => styles.chain(id).some((style) => childOf(style, 'tblStylePr')));
  const settings = source.related(source.mainPart, 'settings');

  return {
    section: references.join('') + transitional(page.join('')),
    hasEvenPages: isOn(childOf(settings ? source.xml(settings) : undefined, 'evenAndOddHeaders')),
    tableStyle: tableStyle && escapeXml(tableStyle),
  };
}

async function opened(bytes: Buffer): Promise<{ source: OfficeFile; body: Element }> {
  try {
    const source = await OfficeFile.open(bytes);
    const body = childOf(source.xml(source.mainPart), 'body');
    if (body) return { source, body };
  } catch (error) {
    if (!(error instanceof DocumentError)) throw error;
  }
  throw new DocumentError(
    'was not written, because style_from is not a .docx or .dotx that can be read. Name one, or leave it out.',
  );
}

/** The longest section has the usual page, where the first may be a cover and the last an appendix. */
function sectionsUpToLongest(body: Element): Element[] {
  const sections: Element[] = [];
  let [length, most, count] = [0, -1, 0];

  for (const block of childrenOf(body)) {
    length += block.textContent?.length ?? 0;
    const section = block.localName === 'sectPr' ? block : descendantsOf(block, 'sectPr')[0];
    if (!section) continue;

    sections.push(section);
    if (length > most) [most, count] = [length, sections.length];
    length = 0;
  }
  return sections.slice(0, count);
}

/** With all that it refers to, such as a header's logo. */
function copyPart(source: OfficeFile, file: OfficeFile, part: string): void {
  if (file.has(part) || !source.has(part) || part === source.mainPart) return;

  const types = childrenOf(source.xml('[Content_Types].xml'));
  const typeBy = (name: string, value: string): Element | undefined =>
    types.find((each) => attributeOf(each, name)?.toLowerCase() === value.toLowerCase());
  const type = typeBy('PartName', `/${part}`) ?? typeBy('Extension', posix.extname(part).slice(1));
  const content = (name: string): Buffer | string =>
    /\.(xml|rels)$/i.test(name) && source.text(name).includes('purl.oclc.org')
      ? transitional(source.text(name))
      : source.bytes(name);

  file.put(part, content(part), attributeOf(type, 'ContentType'));
  const list = posix.join(posix.dirname(part), '_rels', `${posix.basename(part)}.rels`);
  if (source.has(list)) file.put(list, content(list));

  for (const { target, isExternal } of source.relations(part))
    if (!isExternal) copyPart(source, file, target);
}

/** The strict format differs in its namespaces, and one file cannot have both kinds. */
function transitional(markup: string): string {
  return markup.replace(
    /http:\/\/purl\.oclc\.org\/ooxml\/(\w+)\//g,
    'http://schemas.openxmlformats.org/$1/2006/',
  );
}
