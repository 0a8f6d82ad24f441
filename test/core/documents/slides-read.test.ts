import { expect, test } from 'vitest';
import { passages, read } from '../../../core/documents/powerpoint';
import { deck, linesOf, patched, replaceIn, run, SLIDE, slideWith, textBox } from '../../support/decks';

const frame = (content: string) =>
  `<p:graphicFrame><p:nvGraphicFramePr><p:cNvPr id="9" name="Thing"/></p:nvGraphicFramePr><a:graphic><a:graphicData>${content}</a:graphicData></a:graphic></p:graphicFrame>`;

test('what formatting means is shown: struck and raised text, symbols, ticks and numbers', async () => {
  const lettered = '<a:pPr lvl="1"><a:buAutoNum type="romanLcParenR" startAt="4"/></a:pPr>';
  const bytes = await slideWith(
    textBox(
      7,
      run('100', 'strike="sngStrike"') + run(' 80 of 10') + run('6', 'baseline="30000"'),
      run('5 ') + run('m', '', '<a:latin typeface="Symbol"/>') + run('g') + '<a:br/>' + run('daily'),
      `<a:pPr><a:buFont typeface="Wingdings"/><a:buChar char="ü"/></a:pPr>${run('Done')}`,
      lettered + run('Four'),
      lettered + run('Five'),
    ),
  );

  expect((await linesOf(bytes)).slice(2)).toEqual([
    '~~100~~ 80 of 10<sup>6</sup>',
    '5 µg<br>daily',
    '✓ Done',
    '  iv) Four',
    '  v) Five',
  ]);
});

test('groups, arrows, SmartArt, comments and hidden slides are read, and the rest is named', async () => {
  const point = (id: number, text: string) => `<pt modelId="${id}"><t><p><r><t>${text}</t></r></p></t></pt>`;
  const link = (from: number, to: number, order: number) =>
    `<cxn srcId="${from}" destId="${to}" srcOrd="${order}"/>`;
  const arrow =
    '<p:cxnSp><p:nvCxnSpPr><p:cNvCxnSpPr><a:stCxn id="7"/><a:endCxn id="8"/></p:cNvCxnSpPr></p:nvCxnSpPr><p:spPr><a:ln><a:tailEnd type="arrow"/></a:ln></p:spPr></p:cxnSp>';
  const shapes = [
    `<p:grpSp>${textBox(7, run('Order'))}${textBox(8, run('Ship'))}${arrow}${textBox(10, '')}</p:grpSp>`,
    frame('<relIds r:dm="rId2"/>'),
    frame('<p:oleObj progId="Excel.Sheet.12"/>'),
  ];

  const bytes = await slideWith(shapes.join(''), (file) => {
    const add = (owner: string, kind: string, content: string) => {
      file.put(`ppt/${kind}.xml`, content);
      file.relate(owner, kind, `ppt/${kind}.xml`);
    };
    const points = `<pt modelId="0" type="doc"/>${point(1, 'Clerk')}${point(2, 'Cook')}${point(3, 'Boss')}`;
    add(
      SLIDE,
      'diagramData',
      `<d><ptLst>${points}</ptLst><cxnLst>${link(0, 3, 0)}${link(3, 1, 1)}${link(3, 2, 0)}${link(1, 3, 0)}</cxnLst></d>`,
    );
    add(file.mainPart, 'authors', '<l><author id="a" name="Ana"/></l>');
    add(
      SLIDE,
      'comments',
      '<l><cm authorId="a"><replyLst><reply authorId="a"><txBody><p><r><t>Yes</t></r></p></txBody></reply></replyLst><text>Sure?</text></cm></l>',
    );
    replaceIn(file, SLIDE, '<p:sld ', '<p:sld show="0" ');
    replaceIn(
      file,
      'ppt/slideMasters/slideMaster1.xml',
      '</p:spTree>',
      `${textBox(20, run('DRAFT'))}</p:spTree>`,
    );
  });

  expect(await linesOf(bytes)).toEqual([
    '[Slide 1 of 1, layout "Title Only", hidden]',
    '# Plan',
    '[Group]',
    'Order',
    'Ship',
    '[Arrow from "Order" to "Ship"]',
    '[End of group]',
    '[SmartArt]',
    '- Boss',
    '  - Cook',
    '  - Clerk',
    '[Embedded Excel.Sheet.12, left out]',
    '[From the layout: DRAFT]',
    '[Left out: 1 shape with no text]',
    '[Comment by Ana: Sure?]',
    '[Reply by Ana: Yes]',
  ]);
});

test('merged cells keep their columns', async () => {
  const bytes = await patched(await deck('| a | b | c |\n|-|-|-|\n| 1 | 2 | x\\|y |'), (file) => {
    const [, second, , fourth] = Array.from(file.edit(SLIDE).getElementsByTagName('a:tc'));
    second.setAttribute('hMerge', '1');
    fourth.setAttribute('vMerge', '1');
  });

  expect((await linesOf(bytes)).slice(2)).toEqual([
    '| a | [merged left] | c |',
    '| [merged up] | 2 | x\\|y |',
  ]);
});

test('reading starts at a page, and passages name their slide', async () => {
  const bytes = await deck('# One\n---\n# Two\n- A **bold** plan\n\nNotes: Smile');

  expect((await linesOf(bytes, 2))[0]).toBe('[Slide 2 of 2, layout "Title and Content"]');
  await expect(read(bytes, { page: 3 })).rejects.toThrow('ends at slide 2');
  await expect(read(bytes, { range: 'A1' })).rejects.toThrow('not a workbook');

  const found = [];
  for await (const { place, text } of passages(bytes)) found.push(`${place}: ${text}`);
  expect(found).toEqual([
    'slide 1: # One',
    'slide 2: # Two',
    'slide 2: - A bold plan',
    'slide 2 notes: Smile',
  ]);
});
