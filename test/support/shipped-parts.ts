import { pdf, pdfLines } from './documents';

/** A turn that uses each part which packing could lose: the shell's grammar, ripgrep, a plugin's process, QuickJS, and the documents' worker with its wasm. */
export const SHIPPED_PARTS = {
  project: { 'AGENTS.md': 'Prices are in cents.\n', 'a.pdf': pdf([pdfLines('Hello')]) },
  home: {
    'config.yaml':
      'detectLocalServers: false\npermissions:\n  allow: [plugin__hello__*, write_file]\n  network: [localhost]\n',
    'workflows/sum.yaml': `nodes:
      sum: { type: code, with: { code: 'return { n: 6 * 7 }', outputs: { n: number } } }
      answer: { type: output, from: { value: sum.n } }`,
    'plugins/hello.js': `export default { tools: { greet: { description: 'Greet.', run: () => 'Hello.' } } };`,
  },
  calls: [
    { name: 'bash', args: { command: 'echo shipped' } },
    { name: 'grep', args: { pattern: 'Prices' } },
    { name: 'plugin__hello__greet' },
    { name: 'run_workflow', args: { name: 'sum' } },
    { name: 'write_file', args: { file_path: 'a.xlsx', content: 'Interest\n"=FV(0.5,2,0,-100)"' } },
    { name: 'grep', args: { pattern: '^(Hello|225)', glob: 'a.*' } },
  ],
  results: [
    'shipped',
    'AGENTS.md:1:Prices are in cents.',
    'Hello.',
    '42',
    'Created a.xlsx (+3 -0 passages).\nCalculated: Sheet1!A2 = 225.\nIts sheet is Sheet1. edit_sheet adds formats, charts and more sheets.',
    'a.pdf:page 1:Hello\na.xlsx:Sheet1!A2:225 (=FV(0.5,2,0,-100))',
  ],
};

/** The text of the script that the page at this address starts with. */
export async function scriptOfPage(url: string) {
  const [script] = /assets\/[^"]+\.js/.exec(await (await fetch(url)).text());
  return (await fetch(new URL(script, url))).text();
}
