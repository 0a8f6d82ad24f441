export interface FrontMatter {
  /** By name in lower case. */
  fields: Record<string, unknown>;
  /** The rest of the file, trimmed, with LF line ends. */
  body: string;
}

/** Parsing is synchronous, so a longer head is taken for part of the body. */
const MAX_HEAD = 32_768;

const FENCED = /^---[ \t]*\n([^]*?)^(?:---|\.\.\.)[ \t]*$/m;
const FIELD = /^["']?([\w-]+)["']?[ \t]*:([^]*)$/;
const PROSE = /^ *\p{L}[^:#\n]*$/u;
const KEYWORD = /^ *(true|false|null) *$/i;
const ITEM = /^-\s+/;

/**
 * Splits a Markdown file into its YAML head and its body. It never fails: each field is read by itself,
 * and one that is not YAML, such as `description: Use when: asked`, is taken as it is written.
 */
export async function readFrontMatter(saved: string): Promise<FrontMatter> {
  // `trim` takes a byte order mark too.
  const text = saved.replace(/\r\n?/g, '\n').trim();
  const match = text.startsWith('---') ? FENCED.exec(text.slice(0, MAX_HEAD)) : null;
  if (match?.index !== 0) return { fields: {}, body: text };

  const [whole, head = ''] = match;
  const written = head.split(/\n(?=["']?[\w-]+["']?[ \t]*:)/).flatMap((part) => {
    const [, name, value = ''] = FIELD.exec(part.trim()) ?? [];
    return name ? [{ name: name.toLowerCase(), value }] : [];
  });
  // Prose between two horizontal rules.
  if (written.length === 0 && /^\s*[^\s#]/m.test(head)) return { fields: {}, body: text };

  const valueOf = async (name: string, value: string): Promise<unknown> => {
    // Every turn reads the built-in skills, and the first should not wait for the library.
    if (PROSE.test(value) && !KEYWORD.test(value)) return value.trim();

    const { parse } = await import('yaml');
    try {
      // A pretty error quotes its line, which for a line full of errors takes quadratic time.
      const options = { logLevel: 'error', prettyErrors: false } as const;
      const parsed = (parse(`value: ${value}`, options) as { value: unknown }).value;
      return name === 'description' && isMisread(value, parsed) ? linesOf(value).join(' ') : parsed;
    } catch {
      return asWritten(value);
    }
  };
  const fields = await Promise.all(
    written.map(async ({ name, value }) => [name, await valueOf(name, value)] as const),
  );
  return { fields: Object.fromEntries(fields), body: text.slice(whole.length).trim() };
}

/** Prose that happens to be YAML for something else: a map such as `Use when: asked`, or a comment from `#12` on. */
function isMisread(written: string, parsed: unknown): boolean {
  return parsed instanceof Object || /^\s*[^\s"'|>][^#]*\s#\d/.test(written);
}

function linesOf(value: string): string[] {
  return value
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line !== '' && !line.startsWith('#'));
}

function asWritten(value: string): string | string[] {
  const lines = linesOf(value);
  const isList = lines.length > 0 && lines.every((line) => ITEM.test(line));
  return isList ? lines.map((line) => unquoted(line.replace(ITEM, ''))) : lines.join(' ');
}

function unquoted(text: string): string {
  return text.trim().replace(/^(["'])(.*)\1$/, '$2');
}

/** A field as text. One that is missing, empty or a structure gives nothing. */
export function textField(value: unknown): string | undefined {
  const isScalar = typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean';
  return isScalar ? String(value).trim() || undefined : undefined;
}

/** A field as a list, which people also write on one line with commas. `*.{ts,tsx}` stays whole. */
export function listField(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => textField(item) ?? []);

  const line = (textField(value) ?? '').replace(/^\[(.*)\]$/, '$1');
  return (line.match(/(?:\{[^{}]*\}|\([^()]*\)|[^,])+/g) ?? []).map(unquoted).filter(Boolean);
}
