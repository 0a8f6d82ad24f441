import { isObject, parseJson } from './json';

/** Where validators quote the request, and where Groq and OpenRouter quote the text that they turned down. */
const ECHO_FIELDS = ['input', 'failed_generation', 'flagged_input'];

/** vLLM prints its validator's findings as Python, inside the message. A quote runs up to the next finding. */
const PRINTED_ECHO = /'input': [^]*?(?=\{'type': '\w+', 'loc'|$)/g;

/**
 * An error's body without its quotes of the conversation. A conversation can speak of anything, rate
 * limits and missing tools included, and must not pass for the provider's own words.
 */
export function withoutEchoes(body: string): string {
  const parsed = parseJson(body);
  if (typeof parsed !== 'object') return body.replace(PRINTED_ECHO, '');

  return JSON.stringify(parsed, (_, value: unknown) => {
    if (typeof value === 'string') return value.replace(PRINTED_ECHO, '');
    if (!isObject(value)) return value;
    return Object.fromEntries(Object.entries(value).filter(([key]) => !ECHO_FIELDS.includes(key)));
  });
}
