import type { Feature } from '../../core/agent/feature';
import { createEngine } from '../../core/engine';
import { examine } from '../../core/view-models/doctor';
import { desktopReadiness, desktopToolStates } from '../desktop/tools/tool-states';
import { currentFolder } from './choose-session';
import { EXIT, type ExitCode } from './exit-code';
import { proxiedFetch } from './network';
import { printReport } from './print-report';
import { language, printJson, say, tell } from './terminal';

/** The command line has none of these, but can tell whether the app would. */
const desktopTools: Feature = {
  inspect: ({ config }) => desktopToolStates(config, desktopReadiness(process.env)),
};

export interface DoctorOptions {
  model?: string | true;
  provider?: string;
  trust?: boolean;
  json?: boolean;
}

/** `cairn doctor`: the state of everything in this folder, or a trial of one model. It fails if anything is broken. */
export async function doctor({ model, provider, trust, json }: DoctorOptions): Promise<ExitCode> {
  const folder = await currentFolder();
  const engine = await createEngine({
    env: process.env,
    fetch: proxiedFetch(process.env),
    trust,
    features: [desktopTools],
  });
  const wording = json ? 'en' : language;
  if (model && !json) tell(say('modelCheck.hint'));

  const examining = model
    ? engine.call('model.check', { provider, model: model === true ? undefined : model, language: wording })
    : examine(engine, folder, wording);
  const report = await examining.finally(() => engine.close());

  if (json) printJson({ version: 1, ...report });
  else printReport(report);
  return report.sections.some(({ rows }) => rows.some(({ tone }) => tone === 'bad')) ? EXIT.failed : EXIT.ok;
}
