import { refuseBannedMode } from '../../core/config/other-agents/mode-limits';
import type { Mode } from '../../core/config/schema';
import { createEngine, type Engine } from '../../core/engine';
import { lossesOf } from '../../core/permissions/cover';
import { changesNothing } from '../../core/permissions/effects';
import { folderPolicy } from '../../core/permissions/folder-policy';
import { judge } from '../../core/permissions/policy';
import { touchesOf } from '../../core/permissions/touches';
import { partsOf, type Verdict } from '../../core/permissions/verdict';
import { checkedLine } from '../../core/tools/bash';
import { realFolder } from '../../core/workspace/folder';
import { translate, type Phrase } from '../../resources/translations';
import { visibleText } from '../../resources/translations/visible-text';
import { inWords, print, printJson, say, tell } from './terminal';

export interface CheckOptions {
  mode?: Mode;
  trust?: boolean;
  json?: boolean;
}

/** `cairn permissions check`: what the gate would say to a command in this folder. */
export async function checkPermission(line: string, { mode, trust, json }: CheckOptions): Promise<void> {
  const engine = await createEngine({ env: process.env, trust });
  const { decision, reason, rules, findings } = await verdictOn(checkedLine(line), mode, engine).finally(() =>
    engine.close(),
  );
  const parts = partsOf(findings);

  if (json) {
    const english = (text: Phrase): string => translate('en', text);
    const judged = parts.map((part) => ({ ...part, reason: english(part.reason) }));
    return printJson({ decision, reason: english(reason), parts: judged, rules });
  }

  const lines = [`${decision}: ${inWords(reason)}`];
  if (parts.length > 1)
    lines.push(...parts.map((part) => `  ${part.decision.padEnd(5)}  ${part.text.replaceAll('\n', ' ')}`));
  if (rules.length > 0) lines.push(say('cli.check.rules', { rules: rules.join(', ') }));
  print(visibleText(lines.join('\n')));
}

async function verdictOn(line: string, mode: Mode | undefined, engine: Engine): Promise<Verdict> {
  const folder = await realFolder(process.cwd());
  const loaded = await engine.loadConfig(folder);
  for (const warning of [...loaded.warnings, ...(loaded.untrusted ? [loaded.untrusted.message] : [])])
    tell(inWords(warning));

  refuseBannedMode(loaded, mode);
  const policy = await folderPolicy(engine, loaded, folder, mode ?? loaded.config.permissions.mode);
  const command = { line, cwd: folder, dialect: engine.shells.dialect };
  const touches = await touchesOf({ command }, policy);
  const call = { effects: { command }, touches, folders: policy.folders, isSandboxed: policy.isSandboxed };

  const isCovered = policy.mode === 'bypass' || policy.mode === 'plan' || touches.every(changesNothing);
  const { calls } = await engine.history.keeper();
  const gaps = isCovered ? [] : await calls.estimate({ workspace: folder, config: loaded.config }, call);
  return judge(policy, 'bash', [...touches, ...lossesOf(gaps, folder)]);
}
