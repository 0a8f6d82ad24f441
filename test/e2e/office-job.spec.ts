import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { intToRGBA, Jimp } from 'jimp';
import { pdf, pdfLines } from '../support/documents';
import { pathWithout } from '../support/programs';
import { writeFiles } from '../support/scratch';
import { docx, paragraph, run } from '../support/word';
import { sheetData, workbook } from '../support/workbooks';
import { expect, test } from './support/fixtures';
import { partsOf } from './support/window';

const ROWS = [
  ['Region', 'Sales'],
  ['North', 120],
  ['South', 80],
  ['North', 30],
];
const FILES = {
  'sales.xlsx': workbook({ Sales: sheetData(ROWS) }),
  'report.docx': docx(paragraph(run('Sales were ') + run('unknown', '<w:b/>') + run('.'))),
  'target.pdf': pdf([pdfLines('The target is 200')]),
};

const BY_REGION = `return ['North', 'South'].map((Region) =>
  ({ Region, Sales: Math.sum(tables[0].filter((row) => row.Region === Region).map((row) => row.Sales)) }))`;
const DECK = `# Sales\n\n---\n## North leads\n\n\`\`\`chart
{type: column, categories: [North, South], series: [{name: Sales, values: [150, 80]}]}\n\`\`\``;

/** How tall the chart's column is, at this share of the slide's width. */
function colouredHeight(slide, share: number) {
  const pixels = Array.from({ length: slide.height }, (_, y) =>
    intToRGBA(slide.getPixelColor(Math.round(slide.width * share), y)),
  );
  return pixels.filter(({ r, g, b }) => Math.max(r, g, b) - Math.min(r, g, b) > 60).length;
}

test('with nothing installed, three documents become a workbook, a report and a deck for one approval, and are undone', async ({
  launchDesktop,
  scratch,
  model,
}) => {
  const folder = join(scratch.root, 'office');
  writeFiles(folder, FILES);
  writeFiles(scratch.home, {
    'config.yaml': 'detectLocalServers: false\nmemory: { extract: false, summaries: false }\n',
    'desktop.json': JSON.stringify({ preferences: { approvals: 'card' } }),
  });

  const call = (name: string, args: object) => ({ name, args });
  const changes = [
    { action: 'append_rows', rows: [['Total', '=SUM(B2:B3)']] },
    { action: 'add_chart', type: 'column', range: 'A1:B3' },
  ];
  model.play(
    { calls: [call('grep', { pattern: 'target' }), call('read_file', { file_path: 'report.docx' })] },
    { calls: [call('calculate', { tables: ['sales.xlsx'], code: BY_REGION, save_as: 'summary.xlsx' })] },
    {
      calls: [
        call('edit_sheet', { file_path: 'summary.xlsx', changes }),
        call('edit_file', { file_path: 'report.docx', old_string: 'unknown', new_string: '230' }),
        call('write_file', { file_path: 'deck.pptx', content: DECK }),
        call('read_file', { file_path: 'deck.pptx', as_image: true, page: 2 }),
        call('read_file', { file_path: 'summary.xlsx' }),
      ],
    },
    { text: 'All three are ready.' },
  );

  const PATH = pathWithout(/python|^node|office|chrom/, scratch.root);
  const { page } = await launchDesktop({ env: { PATH } });
  const { chooseFolder, send, card: approval, chat, button } = partsOf(page);
  await chooseFolder(folder);
  await send('Sum up the sales');
  await expect(approval).toContainText('North');
  await approval.getByRole('button', { name: 'Let Cairn work in this folder' }).click();
  await expect(chat).toContainText('All three are ready.', { timeout: 40_000 });

  const results = model.requests.at(-1).results;
  expect(results[0]).toMatch(/target\.pdf.*page 1.*The target is 200/);
  expect(results.at(-1)).toMatch(/B2: 150[^]*B4: 230 \(=SUM\(B2:B3\)\)[^]*chart/i);
  expect(results.at(-2)).toContain('slide 2 of 2');

  const [, png] = /data:image\/png;base64,([^"]+)/.exec(JSON.stringify(model.requests.at(-1).body));
  const slide = await Jimp.read(Buffer.from(png, 'base64'));
  expect([slide.width, slide.height]).toEqual([1568, 882]);
  expect(colouredHeight(slide, 0.7) / colouredHeight(slide, 0.3)).toBeCloseTo(80 / 150, 1);

  const drawn = page.frameLocator('.viewer-office iframe').frameLocator('iframe');
  const card = page.getByRole('region', { name: /turn 1/i });
  for (const [name, text] of [['report.docx', '230'], ['deck.pptx', 'leads'], ['summary.xlsx']]) {
    await card.getByRole('button', { name }).click();
    await page.locator(`.viewer-office[data-kind=${name.split('.')[1]}][aria-busy=false]`).waitFor();
    await expect(text ? drawn.getByText(text).first() : drawn.locator('canvas').first()).toBeAttached();
  }

  await button('Undo turn 1').click();
  await button('Restore').click();
  await expect(card).toContainText('Undone');
  expect(
    Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name))])),
  ).toEqual(FILES);
});
