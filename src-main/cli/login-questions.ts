import { PROTOCOLS, type Protocol } from '../../core/config/schema';
import { originOf } from '../../core/model/base-url';
import { PRESETS, siteOf, type Preset } from '../../core/model/presets';
import type { StringKey } from '../../resources/translations';
import { EarlyExit, EXIT } from './exit-code';
import { askLine } from './question';
import { say, tell } from './terminal';

/** Gives nothing where the user wants a URL of their own. */
export async function askPreset(): Promise<Preset | undefined> {
  const labels = [...PRESETS.filter(({ plan }) => !plan).map(({ label }) => label), say('cli.login.custom')];
  const chosen = await pick('cli.login.provider', labels, (typed) => labels.find((label) => label === typed));
  const vendor = PRESETS.find(({ label }) => label === chosen);
  return vendor && askPlan(vendor);
}

/** For a vendor that also sells subscriptions. */
async function askPlan(vendor: Preset): Promise<Preset> {
  const plans = PRESETS.filter(({ plan }) => plan?.vendor === vendor.id);
  if (plans.length === 0) return vendor;

  const labels = [say('setup.payAsYouGo'), ...plans.map(({ label }) => label)];
  const chosen = await pick('cli.login.billing', labels, (typed) => labels.find((label) => label === typed));
  return plans.find(({ label }) => label === chosen) ?? vendor;
}

export async function askCarryOver(question: string): Promise<boolean> {
  tell(question, 'yellow');
  const labels = [say('setup.carryOver'), say('setup.leaveBehind')];
  return (
    (await pick('cli.login.carryOver', labels, (typed) => labels.find((label) => label === typed))) ===
    labels[0]
  );
}

export function askWorkspace(): Promise<string> {
  tell(say('cli.login.needsWorkspace'), 'yellow');
  return ask('cli.login.workspace');
}

/** For a vendor with a platform for mainland China and another for elsewhere. */
export async function askSite({ baseUrl, mainland }: Preset): Promise<string | undefined> {
  const labels = [say('setup.international'), say('setup.mainland')];
  const chosen = await pick('cli.login.region', labels, (typed) => labels.find((label) => label === typed));
  return chosen === labels[0] ? baseUrl : mainland?.baseUrl;
}

export async function askBaseUrl(): Promise<string> {
  for (;;) {
    const url = await ask('cli.login.baseUrl');
    if (/^https?:/.test(originOf(url) ?? '')) return url;
    tell(say('model.badUrl', { url }), 'yellow');
  }
}

export function askProtocol(): Promise<Protocol> {
  return pick('cli.login.protocol', PROTOCOLS, (typed) => PROTOCOLS.find((protocol) => protocol === typed));
}

export function askKey(baseUrl: string): Promise<string> {
  const page = PRESETS.map((preset) => siteOf(preset, originOf(baseUrl))).find(Boolean)?.keyPage;
  if (page) tell(say('cli.login.keyPage', { url: page }));
  return ask('cli.login.key', true);
}

/** A provider's list can be incomplete, so any name will do. A bare number is a place in the list. */
export function askModel(models: string[]): Promise<string> {
  return pick('cli.login.model', models, (typed) => (/^\d*$/.test(typed) ? undefined : typed));
}

async function pick<Choice extends string>(
  question: StringKey,
  choices: readonly Choice[],
  byName: (typed: string) => Choice | undefined,
): Promise<Choice> {
  for (const [index, choice] of choices.entries()) tell(`${String(index + 1).padStart(3)}  ${choice}`);

  for (;;) {
    const typed = await ask(question);
    const choice = choices[Number(typed) - 1] ?? byName(typed);
    if (choice) return choice;
  }
}

async function ask(question: StringKey, isSecret = false): Promise<string> {
  const answer = await askLine(say(question), { isSecret });
  if (answer === undefined) throw new EarlyExit(EXIT.interrupted);
  return answer;
}
