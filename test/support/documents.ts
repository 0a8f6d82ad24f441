import { strToU8, zipSync } from 'fflate';
import iconv from 'iconv-lite';
import { docx, paragraph } from './word';
import { workbook } from './workbooks';

export function zip(parts: Record<string, string>) {
  return Buffer.from(
    zipSync(Object.fromEntries(Object.entries(parts).map(([name, text]) => [name, strToU8(text)]))),
  );
}

/** A PDF with a page for each content stream. A buffer is a stream that is already deflated. */
export function pdf(
  streams: (string | Buffer)[],
  trailer = '',
  font = '/Subtype /Type1 /BaseFont /Helvetica',
) {
  const kids = streams.map((_, index) => `${4 + index * 2} 0 R`).join(' ');
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    `<< /Type /Pages /Kids [${kids}] /Count ${streams.length} >>`,
    `<< /Type /Font ${font} >>`,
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

/** Its font is not embedded and its text is in GBK, so only a reader that has the CMaps can tell what it says. */
export function chinesePdf(...pages: string[]) {
  const collection = '/CIDSystemInfo << /Registry (Adobe) /Ordering (GB1) /Supplement 2 >>';
  const descriptor = '/FontDescriptor << /Type /FontDescriptor /FontName /STSong-Light /Flags 6 >>';
  const glyphs = `<< /Type /Font /Subtype /CIDFontType0 /BaseFont /STSong-Light ${collection} ${descriptor} >>`;

  return pdf(
    pages.map((text) => `BT /F1 28 Tf 72 700 Td <${iconv.encode(text, 'gbk').toString('hex')}> Tj ET`),
    '',
    `/Subtype /Type0 /BaseFont /STSong-Light /Encoding /GBK-EUC-H /DescendantFonts [${glyphs}]`,
  );
}

export function word() {
  const heading = paragraph('报告', '<w:pStyle w:val="Heading1"/>');
  return docx(heading + paragraph('Salt &amp; pepper&#x21;'));
}

export function excel() {
  return workbook(
    {
      Costs: `<sheetData>
<row r="1"><c r="A1" t="s"><v>0</v></c><c r="B1"/><c r="C1" s="1"><v>45292</v></c></row>
<row r="1048576"><c r="XFD1048576"><f>1+2</f><v>3</v></c></row>
</sheetData>`,
    },
    { strings: ['<r><t>Re</t></r><r><t>nt</t></r><rPh><t>x</t></rPh>'], formats: ['m/d/yyyy'] },
  );
}
