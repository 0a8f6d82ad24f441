import type { Draft, Written } from '../format-module';

export { passages, read } from './read';

/** Reading needs none of the code that calculates. */
export async function make(draft: Draft): Promise<Written> {
  return (await import('./edit/make')).make(draft);
}
