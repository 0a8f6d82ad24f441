import { runnerImport, type Plugin } from 'vite';

/**
 * Builds the table of phrases as JSON, which loads several times faster than the code that makes it. Node reads it from a
 * file of its own. A page cannot wait for one, and has it in its script.
 */
export const stringsAsJson: Plugin = {
  name: 'strings-as-json',
  apply: 'build',
  config: () => ({ build: { ssrEmitAssets: true } }),
  load: {
    filter: { id: /resources\/translations\/strings\.ts$/ },
    async handler(id, options) {
      const source = JSON.stringify((await runnerImport<{ strings: object }>(id)).module.strings);
      if (!options?.ssr) return `export const strings = JSON.parse(${JSON.stringify(source)});`;

      // Every chunk sits beside the entry.
      this.emitFile({ type: 'asset', fileName: 'strings.json', source });
      return `import { readFileSync } from 'node:fs';
        export const strings = JSON.parse(readFileSync(import.meta.dirname + '/strings.json', 'utf8'));`;
    },
  },
};
