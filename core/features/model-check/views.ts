import { z } from 'zod';
import { sayIn } from '../../../resources/translations';
import type { Services } from '../../agent/services';
import type { Report } from '../../agent/slash-command';
import { command } from '../../mirror/protocol';
import { withoutSecrets } from '../../model/base-url';
import { probe } from './probe';
import { rowsOf } from './report';

/** What is left out is the default's. */
const checkSchema = z.object({
  provider: z.string().optional(),
  model: z.string().optional(),
  language: z.enum(['en', 'zh']),
});

// oxlint-disable-next-line typescript/explicit-function-return-type -- both ends take their types from this table
export function modelCheckSurface(services: Pick<Services, 'loadConfig' | 'openModel'>, signal: AbortSignal) {
  const check = command(checkSchema, async ({ provider, model: name, language }): Promise<Report> => {
    const { config } = await services.loadConfig(null);
    const model = await services.openModel(config, { provider, model: name || (config.model ?? '') });

    const title = sayIn(language)('modelCheck.title', {
      model: model.name,
      url: withoutSecrets(model.endpoint.baseUrl),
    });
    return { title, sections: [{ rows: rowsOf(await probe(model, signal), language) }] };
  });
  return { views: {}, commands: { 'model.check': check } };
}
