import { expect, test } from 'vitest';
import { edit } from '../../../core/documents/powerpoint';
import {
  deck,
  expectWhole,
  linesOf,
  partsOf,
  replaceIn,
  run,
  SLIDE,
  slideWith,
  textBox,
} from '../../support/decks';

const change = (bytes: Buffer, from: string, to: string, more = {}) =>
  edit(bytes, { from, to, isForAll: false, isTracked: false, ...more });

const LIST =
  '# Plan\n- Buy **good** flour\n  - From [the mill](https://mill.example/)\n- Bake\n\nNotes: Buy early';
const TABLE = '# Costs\n| Item | Sum |\n|-|-|\n| Rent | 100 |\n| Tax | |';

test('text is replaced across runs, each word keeps its formatting, and other parts stay as they were', async () => {
  const red = '<a:solidFill><a:srgbClr val="FF0000"/></a:solidFill>';
  const bytes = await slideWith(
    textBox(7, run('Due in Mar') + run('ch for ') + run('80', 'b="1"', red) + run(' euros')),
  );
  const { bytes: changed } = await change(bytes, 'March for 80', 'May & June for <95>');

  expect((await linesOf(changed))[2]).toBe('Due in May & June for **<95>** euros');
  expect(partsOf(changed)[SLIDE]).toContain(`${red}</a:rPr><a:t>&lt;95&gt;</a:t>`);
  expect({ ...partsOf(changed), [SLIDE]: '' }).toEqual({ ...partsOf(bytes), [SLIDE]: '' });
});

test.each([
  ['- Bake', '- Bake\n  - Early\n- Sell', ['- Bake', '  - Early', '- Sell', '[Notes]']],
  ['Bake', 'Bake\nSell', ['- Bake', '- Sell']],
  ['- Bake', '- Bake\nThat is all.', ['- Bake', 'That is all.']],
  ['- Bake', '1. Bake\n2. Sell', ['1. Bake', '2. Sell']],
  ['- Bake', '  - Bake', ['  - Bake']],
  ['# Plan', '# Our plan\n- Wake', ['# Our plan', '- Wake', '- Buy **good** flour']],
  ['- Bake', '3. Bake\n4. Sell', ['3. Bake', '4. Sell']],
  ['Bake', '(b) Bake', ['- (b) Bake']],
  ['Plan', 'Plan<br>2026', ['# Plan<br>2026']],
  ['**good** flour', 'good *rye* flour', ['- Buy good *rye* flour']],
  ['Buy good flour', 'Get good rye', ['- Get **good** rye']],
  ['Bake', 'Bake 2 * 3 * 4 [loaves]', ['- Bake 2 * 3 * 4 [loaves]']],
  ['mill.example', 'farm.example', ['  - From [the mill](https://farm.example/)']],
  ['  - From [the mill](https://mill.example/)\n', '', ['- Buy **good** flour', '- Bake']],
  ['Buy early', 'Buy late\nSmile', ['[Notes]', 'Buy late', 'Smile']],
])('%j becomes %j', async (from, to, lines) => {
  const { bytes } = await change(await deck(LIST), from, to);

  expect(`${(await linesOf(bytes)).join('\n')}\n`).toContain(`\n${lines.join('\n')}\n`);
  await expectWhole(bytes);
});

test('a removed link leaves no address, and a shape keeps one empty paragraph', async () => {
  const { bytes } = await change(
    await deck('# Plan\n- [Mill](https://mill.example/)'),
    '- [Mill](https://mill.example/)',
    '',
  );

  expect(Object.values(partsOf(bytes)).join()).not.toMatch(/mill/i);
  expect(partsOf(bytes)[SLIDE]).toMatch(/<a:lstStyle\/><a:p><a:pPr\/><a:endParaRPr\/><\/a:p><\/p:txBody>/);
});

test.each([
  ['100', '120', ['| Rent | 120 |', '| Tax | |']],
  ['| Tax | |', '| Tax | 5<br>or 6 \\| 7 |', ['| Rent | 100 |', '| Tax | 5<br>or 6 \\| 7 |']],
  [
    '| Tax | |',
    '| Tax | |\n| Gas | 9 |\n| Oil | |',
    ['| Rent | 100 |', '| Tax | |', '| Gas | 9 |', '| Oil | |'],
  ],
  ['| Rent | 100 |\n', '', ['| Tax | |']],
])('in a table, %j becomes %j', async (from, to, rows) => {
  const { bytes } = await change(await deck(TABLE), from, to);

  expect((await linesOf(bytes)).slice(4)).toEqual(rows);
});

test('replace_all reaches the notes, and text that outgrows its shape is reported', async () => {
  const all = await change(await deck(LIST), 'Buy', 'Get', { isForAll: true });
  expect((await linesOf(all.bytes)).join()).toMatch(/Get \*\*good.*Get early/);
  expect(all.notes).toEqual(['Changed 2 places.']);

  const long = await change(await deck(LIST), 'Bake', 'Bake more. '.repeat(200));
  expect(long.notes.join()).toContain('may no longer fit on slide 1');
});

test('an animation stays with its paragraph', async () => {
  const timing = '<p:timing><p:spTgt spid="7"><p:txEl><p:pRg st="1" end="1"/></p:txEl></p:spTgt></p:timing>';
  const bytes = await slideWith(textBox(7, run('One'), run('Two')), (file) =>
    replaceIn(file, SLIDE, '</p:sld>', `${timing}</p:sld>`),
  );

  expect(partsOf((await change(bytes, 'One', 'One\nMore')).bytes)[SLIDE]).toContain('st="2" end="2"');
  expect(partsOf((await change(bytes, 'One\n', '')).bytes)[SLIDE]).toContain('st="0" end="0"');
  await expect(change(bytes, 'Two', '')).rejects.toThrow('has an animation');
});

test('what cannot be done is refused with a next step', async () => {
  const chart = await deck(
    '# Sales\n```chart\n{type: pie, categories: [Tea], series: [{name: A, values: [42]}]}\n```',
  );

  const signed = await slideWith('', (file) => {
    file.put('origin.sigs', '');
    file.relate('', 'origin', 'origin.sigs');
  });

  await expect(change(signed, 'Plan', 'Plot')).rejects.toThrow('an unsigned copy');
  await expect(change(chart, '42', '43')).rejects.toThrow('use edit_slides');
  await expect(change(chart, 'Sales', 'Sums', { isTracked: true })).rejects.toThrow('without track');
  await expect(change(await deck(LIST), 'Bake', 'Bake\n---\n# Next')).rejects.toThrow('use edit_slides');
  await expect(change(await deck(TABLE), '100 |', '100 | 5 |')).rejects.toThrow('2 cells');
});

test('a link can be led to a slide, and is never left as half of its marks', async () => {
  const { bytes } = await change(await deck(`${LIST}\n---\n# End`), 'https://mill.example/', 'slide 2');
  expect(await linesOf(bytes)).toContain('  - From [the mill](slide 2)');
  expect(partsOf(bytes)[SLIDE]).toContain('ppaction://hlinksldjump');
  await expectWhole(bytes);

  expect(await linesOf((await change(bytes, '(slide 2)', '(slide 1)')).bytes)).toContain(
    '  - From [the mill](slide 1)',
  );
  for (const to of ['(slide 3)', '(other.pptx)'])
    await expect(change(bytes, '(slide 2)', to)).rejects.toThrow('A link cannot lead to');
});

test("a shape's own link is shown", async () => {
  const bytes = await slideWith(textBox(7, run('Back')), (file) => {
    const link = `<a:hlinkClick r:id="${file.relate(SLIDE, 'slide', SLIDE)}"/>`;
    replaceIn(file, SLIDE, 'id="7" name=""/>', `id="7" name="">${link}</p:cNvPr>`);
  });
  expect((await linesOf(bytes)).slice(2)).toEqual(['Back', '[A click on a shape leads to slide 1]']);
});
