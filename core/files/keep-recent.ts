/** Stores a value as the newest of a cache, and drops the oldest past `limit`. */
export function keepRecent<Value>(cache: Map<string, Value>, key: string, value: Value, limit: number): void {
  cache.delete(key);
  cache.set(key, value);
  for (const oldest of [...cache.keys()].slice(0, -limit)) cache.delete(oldest);
}
