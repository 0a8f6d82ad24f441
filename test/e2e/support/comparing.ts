import type { ModelServer, Reply } from '../../support/model-server';

export const CHECK = 'node test/cart.test.js';

export const write = (file_path: string, content: string) => ({
  name: 'write_file',
  args: { file_path, content },
});
export const read = (file_path: string) => ({ name: 'read_file', args: { file_path } });

/** Attempts run at once, so each model has a script of its own. */
export function playByModel(model: ModelServer, scripts: Record<string, Reply[]>) {
  const next = ({ body }) => scripts[body.model].shift();
  model.play(...Object.values(scripts).flatMap((replies) => replies.map(() => next)));
}
