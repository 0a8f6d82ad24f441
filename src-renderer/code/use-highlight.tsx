import './code.css';
import { useEffect, useState, type CSSProperties, type ReactNode } from 'react';
import { colour, type Coloured } from './highlight-queue';

/** Past this size, drawing the colours would take longer than a frame or two, and code stays plain. */
const MAX_LENGTH = 20_000;

/** The lines of some code: plain at once, and coloured as soon as the highlighter has loaded. */
export function useHighlight(code: string, language: string): ReactNode[] {
  const [result, setResult] = useState<{ code: string; lines: Coloured }>();

  useEffect(() => {
    if (!language || code.length > MAX_LENGTH) return undefined;

    let isCurrent = true;
    void colour(code, language, () => isCurrent).then((lines) => isCurrent && setResult({ code, lines }));

    return () => {
      isCurrent = false;
    };
  }, [code, language]);

  if (result?.code !== code || !result.lines) return code.split('\n');

  return result.lines.map((tokens) =>
    tokens.map(({ content, offset, htmlStyle }) => (
      <span key={offset} className="token" style={htmlStyle as CSSProperties}>
        {content}
      </span>
    )),
  );
}

/** A file's ending, or its name where it has none, as `Makefile`. */
export function languageOfFile(path: string): string {
  return path.split(/[./\\]/).at(-1) ?? '';
}
