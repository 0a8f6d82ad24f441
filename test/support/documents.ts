import { strToU8, zipSync } from 'fflate';

const OFFICE = 'http://schemas.openxmlformats.org';
const R = `xmlns:r="${OFFICE}/officeDocument/2006/relationships"`;

export function zip(parts: Record<string, string>) {
  return Buffer.from(
    zipSync(Object.fromEntries(Object.entries(parts).map(([name, text]) => [name, strToU8(text)]))),
  );
}

function relations(...targets: string[]) {
  const list = targets.map((target, index) => `<Relationship Id="rId${index + 1}" Target="${target}"/>`);
  return `<Relationships xmlns="${OFFICE}/package/2006/relationships">${list.join('')}</Relationships>`;
}

/** A PDF with a page for each content stream. A buffer is a stream that is already deflated. */
export function pdf(streams: (string | Buffer)[], trailer = '') {
  const kids = streams.map((_, index) => `${4 + index * 2} 0 R`).join(' ');
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    `<< /Type /Pages /Kids [${kids}] /Count ${streams.length} >>`,
    '<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>',
    ...streams.flatMap((stream, index) => [
      `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources << /Font << /F1 3 0 R >> >> /Contents ${5 + index * 2} 0 R >>`,
      `<< /Length ${stream.length} ${typeof stream === 'string' ? '' : '/Filter /FlateDecode'} >>\nstream\n${stream.toString('latin1')}\nendstream`,
    ]),
  ];

  let body = '%PDF-1.4\n';
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(body.length).padStart(10, '0')} 00000 n \n`;
    body += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const end = `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R ${trailer} >>\nstartxref\n${body.length}\n%%EOF\n`;
  return Buffer.from(body + table + end, 'latin1');
}

export function pdfLines(...lines: string[]) {
  return `BT /F1 12 Tf 72 720 Td ${lines.map((line) => `(${line}) Tj 0 -20 Td`).join(' ')} ET`;
}

export function word() {
  const paragraph = (text: string) => `<w:p><w:r><w:t xml:space="preserve">${text}</w:t></w:r></w:p>`;
  return zip({
    'word/document.xml': `<?xml version="1.0"?>
<w:document xmlns:w="${OFFICE}/wordprocessingml/2006/main"><w:body>
<w:p><w:pPr><w:pStyle w:val="Heading1"/><w:tabs><w:tab w:pos="1"/></w:tabs></w:pPr><w:r><w:t>报告</w:t></w:r></w:p>
<w:p><w:r><w:t>Salt &amp; </w:t></w:r><w:del><w:r><w:delText>sugar</w:delText></w:r></w:del><w:r><w:t>pepper&#x21;</w:t></w:r></w:p>
<w:tbl><w:tr><w:tc>${paragraph('a')}</w:tc><w:tc>${paragraph('b')}</w:tc></w:tr></w:tbl>
</w:body></w:document>`,
    'word/footnotes.xml': `<w:footnotes><w:footnote><w:p/></w:footnote>${paragraph('A note')}</w:footnotes>`,
  });
}

export function excel() {
  return zip({
    'xl/workbook.xml': `<workbook ${R}><sheets><sheet name="Costs" sheetId="1" r:id="rId1"/></sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': relations('/xl/worksheets/sheet1.xml'),
    'xl/sharedStrings.xml': '<sst><si><r><t>Re</t></r><r><t>nt</t></r><rPh><t>x</t></rPh></si></sst>',
    'xl/styles.xml': '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>',
    'xl/worksheets/sheet1.xml': `<worksheet><sheetData>
<row r="1"><c r="A1" t="s"><v>0</v></c><c r="B1"/><c r="C1" s="1"><v>45292</v></c></row>
<row r="1048576"><c r="XFD1048576"><f>1+2</f><v>3</v></c></row>
</sheetData></worksheet>`,
  });
}

export function powerPoint() {
  const slide = (text: string) =>
    `<p:sld><p:txBody><a:p><a:r><a:t>${text}</a:t></a:r></a:p></p:txBody></p:sld>`;
  return zip({
    'ppt/presentation.xml': `<p:presentation ${R}><p:sldIdLst><p:sldId id="256" r:id="rId2"/><p:sldId id="257" r:id="rId1"/></p:sldIdLst></p:presentation>`,
    'ppt/_rels/presentation.xml.rels': relations('slides/slide1.xml', 'slides/slide2.xml'),
    'ppt/slides/slide1.xml': slide('Closing'),
    'ppt/slides/slide2.xml': slide('Opening'),
    'ppt/slides/_rels/slide2.xml.rels': relations('../notesSlides/notesSlide1.xml'),
    'ppt/notesSlides/notesSlide1.xml': slide('Smile'),
  });
}
