import type { Config } from '../config/schema';

/** Rests a provider that keeps failing, so that every session need not find that out for itself. */
export class CircuitBreaker {
  private readonly providers = new Map<string, { failures: number; restsUntil: number }>();

  /** After its rest a provider gets one try: its count stands, so one more failure rests it again. */
  failed(provider: string, { failures: limit, restSeconds }: Config['routing']['breaker']): void {
    const failures = (this.providers.get(provider)?.failures ?? 0) + 1;
    this.providers.set(provider, {
      failures,
      restsUntil: failures >= limit ? Date.now() + restSeconds * 1000 : 0,
    });
  }

  succeeded(provider: string): void {
    this.providers.delete(provider);
  }

  isResting(provider: string): boolean {
    return Date.now() < (this.providers.get(provider)?.restsUntil ?? 0);
  }
}
