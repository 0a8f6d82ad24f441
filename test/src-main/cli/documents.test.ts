import { Jimp } from 'jimp';
import { expect, test } from 'vitest';
import { setUpCli } from '../../support/cli';
import { deck } from '../../support/decks';
import { excel, pdf, pdfLines, word } from '../../support/documents';
import { readEvents } from '../../support/engine';

test('the built command line reads documents and images', async () => {
  const files = {
    'a.pdf': pdf([pdfLines('Printed')]),
    'a.docx': word(),
    'a.xlsx': excel(),
    'a.pptx': await deck('# Opening'),
    'a.png': await new Jimp({ width: 2100, height: 4, color: 0xff }).getBuffer('image/png'),
  };
  const { cairn, server, sessions, logPath } = await setUpCli({ files });
  const calls = Object.keys(files).map((file_path) => ({ name: 'read_file', args: { file_path } }));
  const sum = { name: 'calculate', args: { code: 'return texts[0].includes("Rent")', texts: ['a.xlsx'] } };
  server.play({ calls }, { calls: [sum] }, { text: 'Done.' });

  expect(await cairn(['run', 'Read them'])).toMatchObject({ code: 0, stdout: 'Done.\n' });
  const results = readEvents(logPath((await sessions())[0].id)).filter(
    ({ type }) => type === 'call.finished',
  );
  expect(results.map(({ output }) => output)).toEqual(
    ['Printed', 'pepper', 'Rent', 'Opening', 'attached', 'Result: true'].map((text) =>
      expect.stringContaining(text),
    ),
  );
});
