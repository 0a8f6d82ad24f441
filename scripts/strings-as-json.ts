import { runnerImport, type Plugin } from 'vite';

/** Bundles the table of phrases as one JSON text, which loads several times faster than the code that makes it. */
export const stringsAsJson: Plugin = {
  name: 'strings-as-json',
  apply: 'build',
  load: {
    filter: { id: /resources\/translations\/strings\.ts$/ },
    async handler(id) {
      const { module } = await runnerImport<{ strings: object }>(id);
      return `export const strings = JSON.parse(${JSON.stringify(JSON.stringify(module.strings))});`;
    },
  },
};
