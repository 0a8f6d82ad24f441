import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';

const OFFICE = 'http://schemas.openxmlformats.org';
const RELATIONS = `${OFFICE}/officeDocument/2006/relationships`;
const TYPES = 'application/vnd.openxmlformats-officedocument.wordprocessingml';
const PREFIXES = `xmlns:w="${OFFICE}/wordprocessingml/2006/main" xmlns:r="${RELATIONS}" xmlns:m="${OFFICE}/officeDocument/2006/math" xmlns:mc="${OFFICE}/markup-compatibility/2006" xmlns:v="urn:schemas-microsoft-com:vml" xmlns:w14="http://schemas.microsoft.com/office/word/2010/wordml"`;
const ROOTS = { header: 'hdr', footer: 'ftr' };

export const run = (text: string, format = '') =>
  `<w:r>${format && `<w:rPr>${format}</w:rPr>`}<w:t xml:space="preserve">${text}</w:t></w:r>`;

/** Takes runs, or plain text. */
export const paragraph = (content: string, format = '') =>
  `<w:p>${format && `<w:pPr>${format}</w:pPr>`}${content.startsWith('<') || !content ? content : run(content)}</w:p>`;

export const item = (text: string, level = 0, list = 1) =>
  paragraph(text, `<w:numPr><w:ilvl w:val="${level}"/><w:numId w:val="${list}"/></w:numPr>`);

/** Each cell is text, or what a `w:tc` holds. */
export function table(...rows: string[][]) {
  const cell = (content: string) => `<w:tc>${content.startsWith('<') ? content : paragraph(content)}</w:tc>`;
  const grid = '<w:gridCol w:w="2000"/>'.repeat(rows[0].length);
  return `<w:tbl><w:tblPr/><w:tblGrid>${grid}</w:tblGrid>${rows.map((row) => `<w:tr>${row.map(cell).join('')}</w:tr>`).join('')}</w:tbl>`;
}

export function field(code: string, result: string, data = '') {
  const edge = (type: string, inner = '') =>
    `<w:r><w:fldChar w:fldCharType="${type}">${inner}</w:fldChar></w:r>`;
  return `${edge('begin', data)}<w:r><w:instrText>${code}</w:instrText></w:r>${result && edge('separate') + run(result)}${edge('end')}`;
}

/** The levels of list 1, each as its format and its text. List 2 is the same list, started again. */
export function numbering(...levels: [format: string, text: string][]) {
  const all = levels.map(
    ([format, text], index) =>
      `<w:lvl w:ilvl="${index}"><w:start w:val="1"/><w:numFmt w:val="${format}"/><w:lvlText w:val="${text}"/></w:lvl>`,
  );
  return `<w:abstractNum w:abstractNumId="0">${all.join('')}</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num><w:num w:numId="2"><w:abstractNumId w:val="0"/><w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride></w:num>`;
}

/** `parts` are by their kind, such as `footnotes`, which is also the id of their relationship. `link` is one to a site. */
export function docx(body: string, parts: Record<string, string> = {}) {
  const kinds = Object.keys(parts);
  const references = kinds
    .filter((kind) => kind in ROOTS)
    .map((kind) => `<w:${kind}Reference w:type="default" r:id="${kind}"/>`);
  const relation = (id: string, kind: string, target: string, mode = '') =>
    `<Relationship Id="${id}" Type="${RELATIONS}/${kind}" Target="${target}" ${mode}/>`;
  const relations = (list: string) =>
    `<Relationships xmlns="${OFFICE}/package/2006/relationships">${list}</Relationships>`;
  const types = kinds.map(
    (kind) => `<Override PartName="/word/${kind}.xml" ContentType="${TYPES}.${kind}+xml"/>`,
  );

  const files = {
    '[Content_Types].xml': `<Types xmlns="${OFFICE}/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Override PartName="/word/document.xml" ContentType="${TYPES}.document.main+xml"/>${types.join('')}</Types>`,
    '_rels/.rels': relations(relation('main', 'officeDocument', 'word/document.xml')),
    'word/_rels/document.xml.rels': relations(
      kinds.map((kind) => relation(kind, kind, `${kind}.xml`)).join('') +
        relation('link', 'hyperlink', 'https://example.com/', 'TargetMode="External"'),
    ),
    'word/document.xml': `<w:document ${PREFIXES}><w:body>${body}<w:sectPr>${references.join('')}<w:pgSz w:w="12240" w:h="15840"/></w:sectPr></w:body></w:document>`,
    ...Object.fromEntries(
      kinds.map((kind) => [
        `word/${kind}.xml`,
        `<w:${ROOTS[kind] ?? kind} ${PREFIXES}>${parts[kind]}</w:${ROOTS[kind] ?? kind}>`,
      ]),
    ),
  };
  return Buffer.from(
    zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, strToU8(text)]))),
  );
}

export function partsOf(bytes: Buffer) {
  return Object.fromEntries(Object.entries(unzipSync(bytes)).map(([name, data]) => [name, strFromU8(data)]));
}
