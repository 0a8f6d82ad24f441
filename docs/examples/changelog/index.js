import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

const HEADING = '## Unreleased\n\n';

export default {
  tools: {
    add_entry: {
      description: 'Add a line to the Unreleased section of CHANGELOG.md.',
      parameters: { type: 'object', properties: { text: { type: 'string' } }, required: ['text'] },

      async run({ text }, { workspace }) {
        const path = join(workspace, 'CHANGELOG.md');
        const before = await readFile(path, 'utf8').catch((error) => {
          if (error.code === 'ENOENT') return HEADING;
          throw error;
        });
        if (!before.includes(HEADING)) throw new Error('CHANGELOG.md needs a "## Unreleased" heading first.');

        await writeFile(path, before.replace(HEADING, () => `${HEADING}- ${text}\n`));
        return `Added: ${text}`;
      },
    },
  },

  // A changelog entry is easy work. With CHANGELOG_MODEL unset, this chooses nothing.
  route: ({ text }) => (/changelog/i.test(text) ? process.env.CHANGELOG_MODEL : undefined),
};
