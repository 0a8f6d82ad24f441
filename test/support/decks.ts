import { strFromU8, unzipSync } from 'fflate';
import { expect } from 'vitest';
import { OfficeFile } from '../../core/documents/office/office-file';
import { make, read } from '../../core/documents/powerpoint';

export async function deck(content: string, images: Record<string, Buffer> = {}, style?: Buffer) {
  return (await make({ content, images: new Map(Object.entries(images)), style })).bytes;
}

export function partsOf(bytes: Buffer) {
  return Object.fromEntries(Object.entries(unzipSync(bytes)).map(([name, data]) => [name, strFromU8(data)]));
}

/** The lines after the hint, without the blank ones. */
export async function linesOf(bytes: Buffer, page?: number) {
  return (await read(bytes, { page })).split('\n').slice(1).filter(Boolean);
}

export async function patched(bytes: Buffer, change: (file: OfficeFile) => void) {
  const file = await OfficeFile.open(bytes);
  change(file);
  return file.save();
}

export function replaceIn(file: OfficeFile, part: string, from: string | RegExp, to: string) {
  expect(file.text(part)).toMatch(from);
  file.put(part, file.text(part).replace(from, to));
}

export const SLIDE = 'ppt/slides/slide1.xml';

/** A slide with the title "Plan", and these shapes after it. */
export async function slideWith(shapes: string, change?: (file: OfficeFile) => void) {
  return patched(await deck('Layout: Title Only\n# Plan'), (file) => {
    replaceIn(file, SLIDE, '</p:spTree>', `${shapes}</p:spTree>`);
    change?.(file);
  });
}

export function run(text: string, attributes = '', properties = '') {
  return `<a:r><a:rPr ${attributes}>${properties}</a:rPr><a:t>${text}</a:t></a:r>`;
}

export function textBox(id: number, ...paragraphs: string[]) {
  const place = '<a:xfrm><a:off x="0" y="2000000"/><a:ext cx="6000000" cy="1500000"/></a:xfrm>';
  const body = paragraphs.map((each) => `<a:p>${each}</a:p>`).join('');
  return `<p:sp><p:nvSpPr><p:cNvPr id="${id}" name=""/><p:cNvSpPr/><p:nvPr/></p:nvSpPr><p:spPr>${place}</p:spPr><p:txBody><a:bodyPr/>${body}</p:txBody></p:sp>`;
}

/** What PowerPoint would offer to repair: a reference that leads nowhere, or a type for a part that is gone. */
export async function expectWhole(bytes: Buffer) {
  const file = await OfficeFile.open(bytes);
  const typed = [...file.text('[Content_Types].xml').matchAll(/PartName="\/([^"]+)"/g)].map(
    ([, name]) => name,
  );
  expect(typed.toSorted()).toEqual(
    file
      .names()
      .filter((name) => !/\.rels$|^\[/.test(name))
      .toSorted(),
  );

  for (const part of ['', ...typed]) {
    const relations = file.relations(part);
    expect(relations.filter(({ target, isExternal }) => !isExternal && !file.has(target))).toEqual([]);
    for (const [, id] of part.endsWith('.xml') ? file.text(part).matchAll(/ r:\w+="(.+?)"/g) : [])
      expect(relations.map((each) => each.id)).toContain(id);
  }
}
