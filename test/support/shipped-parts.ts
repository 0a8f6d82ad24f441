/** A turn that uses each part which packing could lose: the shell's grammar, ripgrep, a plugin's process and QuickJS. */
export const SHIPPED_PARTS = {
  project: { 'AGENTS.md': 'Prices are in cents.\n' },
  home: {
    'config.yaml':
      'detectLocalServers: false\npermissions:\n  allow: [plugin__hello__*]\n  network: [localhost]\n',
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
  ],
  results: ['shipped', 'AGENTS.md:1:Prices are in cents.', 'Hello.', '42'],
};

/** The text of the script that the page at this address starts with. */
export async function scriptOfPage(url: string) {
  const [script] = /assets\/[^"]+\.js/.exec(await (await fetch(url)).text());
  return (await fetch(new URL(script, url))).text();
}
