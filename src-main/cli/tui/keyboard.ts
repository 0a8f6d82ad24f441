import { emitKeypressEvents, type Interface, type Key } from 'node:readline';

/** A key by its name, such as `up`, `ctrl+a` or `alt+return`, or else text that was typed or pasted. */
export type Input = { key: string } | { text: string };

const PASTE_MARKS_ON = '\u001B[?2004h';
const PASTE_MARKS_OFF = '\u001B[?2004l';

/** How long a lone Escape could still be the start of another key. Node's own half second feels stuck. */
const ESCAPE_MS = 50;

/**
 * Takes the keyboard until the returned function is called. Node's parser is used and not Ink's, which knows no
 * bracketed paste and cannot tell Backspace from Delete.
 */
export function readKeyboard(take: (input: Input) => void): () => void {
  const { stdin, stdout } = process;
  let pasted: string[] | undefined;
  let arrived: Input[] = [];

  const add = (input: Input): void => {
    const last = arrived.at(-1);
    if (!last) queueMicrotask(deliver);

    if (last && 'text' in last && 'text' in input) last.text += input.text;
    else arrived.push(input);
  };

  const deliver = (): void => {
    const inputs = arrived;
    arrived = [];

    // Where a terminal does not mark a paste, its line ends are told from Enter by the text that comes with them.
    const lastText = inputs.findLastIndex((input) => 'text' in input);
    for (const [index, input] of inputs.entries())
      take('key' in input && input.key === 'return' && index < lastText ? { text: '\n' } : input);
  };

  const onKey = (_: unknown, { name, sequence = '', ctrl, meta }: Key): void => {
    if (name === 'paste-start') pasted ??= [];
    else if (name === 'paste-end') {
      add({ text: (pasted ?? []).join('').replace(/\r\n?/g, '\n') });
      pasted = undefined;
    } else if (pasted) pasted.push(sequence);
    else if (!/\p{Cc}/u.test(sequence)) add({ text: sequence });
    else if (name === 'escape') add({ key: name });
    else add({ key: `${ctrl ? 'ctrl+' : ''}${meta ? 'alt+' : ''}${name}` });
  };

  const release = (): void => {
    process.off('exit', release);
    stdin.off('keypress', onKey).pause();
    stdin.setRawMode(false);
    stdout.write(PASTE_MARKS_OFF);
  };

  emitKeypressEvents(stdin, { escapeCodeTimeout: ESCAPE_MS } as unknown as Interface);
  stdin.setRawMode(true).on('keypress', onKey);
  stdout.write(PASTE_MARKS_ON);
  process.on('exit', release);
  return release;
}
