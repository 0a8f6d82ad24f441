import { strFromU8, unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { OfficeFile } from '../../../core/documents/office/office-file';
import { attributeOf, childOf, elementsFrom, escapeXml } from '../../../core/documents/office/xml';

function made() {
  const file = OfficeFile.blank();
  file.put('Main/My Doc.xml', '<w:a xmlns:w="urn:w"><w:b w:val="1">x\u2028y</w:b></w:a>', 'application/xml');
  file.put('other.xml', "<kept  as='it is' />", 'application/xml');
  file.relate('', 'officeDocument', 'main/my%20doc.xml');
  file.relate('Main/My Doc.xml', 'other', 'other.xml');
  return file.save();
}

test('a part is found in any spelling, and only the one that is edited is written anew', async () => {
  const file = await OfficeFile.open(made());
  expect(file.related(file.mainPart, 'other')).toBe('other.xml');
  expect(attributeOf(childOf(file.xml(file.mainPart), 'b'), 'val')).toBe('1');

  file.xml('other.xml');
  const root = file.edit(file.mainPart);
  root.appendChild(elementsFrom(`<w:c>${escapeXml('<\0&')}</w:c>`, root)[0]);

  const [before, after] = [unzipSync(made()), unzipSync(file.save())];
  expect(strFromU8(after['Main/My Doc.xml'])).toBe(
    '<w:a xmlns:w="urn:w"><w:b w:val="1">x\u2028y</w:b><w:c>&lt;&amp;</w:c></w:a>',
  );
  expect({ ...after, 'Main/My Doc.xml': '' }).toEqual({ ...before, 'Main/My Doc.xml': '' });
});

test('a removed part takes its content type and its relationships with it', async () => {
  const file = await OfficeFile.open(made());
  file.remove(file.mainPart);

  const parts = unzipSync(file.save());
  expect(Object.keys(parts)).toEqual(['[Content_Types].xml', 'other.xml', '_rels/.rels']);
  expect(strFromU8(parts['[Content_Types].xml'])).not.toContain('My Doc');
});
