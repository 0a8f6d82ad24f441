import { createHash } from 'node:crypto';

/** The SHA-256 of a value's JSON. Some are stored, so a caller must keep to its encoding. */
export function jsonDigest(value: unknown, encoding: 'hex' | 'base64url' = 'hex'): string {
  return createHash('sha256').update(JSON.stringify(value)).digest(encoding);
}
