import type { Say } from './index';

/** The window and the command line say these in the same words. */

interface Counts extends Record<'added' | 'grown' | 'split' | 'damagedLines' | 'failed', number> {
  providers: string[];
  isCancelled: boolean;
}

export function outcomeLines(say: Say, tally: Counts): string[] {
  const { added, grown, split, damagedLines: damaged, failed, providers, isCancelled } = tally;
  const counts = { added, grown, split, damaged, failed };

  const lines = [
    ...(providers.length > 0
      ? [say('import.done.providers', { names: providers.join(say('import.comma')) })]
      : []),
    ...(['added', 'grown', 'split', 'damaged', 'failed'] as const).flatMap((what) =>
      counts[what] > 0 ? say(`import.done.${what}`, { count: counts[what] }) : [],
    ),
    ...(isCancelled ? [say('import.done.cancelled')] : []),
  ];
  return lines.length > 0 ? lines : [say('import.done.nothing')];
}

/** Empty if there are none. */
export function sessionsText(say: Say, counts: Record<'new' | 'changed' | 'imported', number>): string {
  return (['new', 'changed', 'imported'] as const)
    .flatMap((state) => (counts[state] > 0 ? say(`import.sessions.${state}`, { count: counts[state] }) : []))
    .join(' · ');
}

/** Where a provider's requests go, and what goes with them. */
export function providerText(
  say: Say,
  provider: { baseUrl: string; apiKeyEnv?: string; headers: string[] },
): string {
  const { baseUrl, apiKeyEnv, headers } = provider;
  return [
    baseUrl,
    ...(apiKeyEnv ? [say('import.provider.variable', { name: apiKeyEnv })] : []),
    ...(headers.length > 0
      ? [say('import.provider.headers', { names: headers.join(say('import.comma')) })]
      : []),
  ].join(' · ');
}
