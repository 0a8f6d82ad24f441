import type { LoadedConfig } from '../config/layers';
import { shortPath } from '../files/real-path';
import { auditedIn, type AuditEntry } from './audit-log';
import { folderPolicy, type PolicySources } from './folder-policy';
import { judge } from './policy';
import { touchesOf } from './touches';

/** Each is judged afresh while the user types. */
const MAX_JUDGED = 300;
const MAX_LISTED = 20;

export interface PastCalls {
  total: number;
  /** The newest, each once. */
  calls: { time: number; tool: string; text: string }[];
}

/** The calls in a folder that the user was asked about, and that these rules would have let through. */
export async function pastCallsAllowedBy(
  services: PolicySources & { loadConfig(folder: string): Promise<LoadedConfig> },
  folder: string,
  rules: string[],
): Promise<PastCalls> {
  const current = await folderPolicy(services, await services.loadConfig(folder), folder, 'normal');
  const policy = { ...current, allow: [...rules, ...current.allow] };
  const seen = new Set<string>();
  const calls: PastCalls['calls'] = [];

  for await (const { by, tool, effects, time } of auditedIn(services.home, folder)) {
    const text = describe(effects, folder);
    if (by === 'policy' || by === 'hook' || seen.has(`${tool} ${text}`)) continue;
    if (seen.add(`${tool} ${text}`).size > MAX_JUDGED) break;

    // A path that can no longer be followed would not get through either.
    const touches = await touchesOf(effects, policy).catch(() => undefined);
    const verdict = touches && judge(policy, tool, touches);
    const isTheirs = verdict?.findings.some(({ reason }) => rules.includes(String(reason.values?.rule)));
    if (verdict?.decision === 'allow' && isTheirs) calls.push({ time: Date.parse(time), tool, text });
  }
  return { total: calls.length, calls: calls.slice(0, MAX_LISTED) };
}

function describe(effects: AuditEntry['effects'], folder: string): string {
  const { reads = [], writes = [], removes = [], command, host } = effects ?? {};
  const paths = new Set([...removes, ...writes, ...reads].map((path) => shortPath(folder, path)));
  return command?.line ?? host ?? [...paths].join(', ');
}
