import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import { tell, withoutControls, type Tell } from './terminal';

interface QuestionOptions {
  /** Nothing that is typed is shown. */
  isSecret?: boolean;
  signal?: AbortSignal;
}

/** Where a question is put and answered. */
export interface Dialogue {
  tell: Tell;
  /** For a dialogue that can show Markdown as more than its source. */
  tellMarkdown?: (text: string) => void;
  /** `hint` is for a dialogue that has room for one. */
  askLine: (question: string, options: QuestionOptions & { hint?: string }) => Promise<string | undefined>;
}

export const ON_STDERR: Dialogue = { tell, askLine };

let latestHolder: Promise<unknown> = Promise.resolve();
let holders = 0;

/** Questions take turns: several can come at once, and one typed line must not answer them all. */
export function holdTerminal<T>(ask: () => Promise<T>): Promise<T> {
  holders++;
  return (latestHolder = latestHolder.then(ask, ask).finally(() => holders--));
}

/** Shows progress now or, since subagents work on while the user is asked, once the questions so far are over. */
export function betweenQuestions(show: () => void): void {
  if (holders === 0) show();
  else void holdTerminal(async () => show());
}

/** Asks for one line on the terminal. Gives `undefined` when input ends or the signal withdraws the question. */
export function askLine(
  question: string,
  { isSecret, signal }: QuestionOptions = {},
): Promise<string | undefined> {
  const { stdin, stderr } = process;
  if (stdin.readableEnded || stdin.destroyed) return Promise.resolve(undefined);

  const prompt = withoutControls(question);
  const output = isSecret ? new Writable({ write: (_chunk, _encoding, done) => done() }) : stderr;
  const lines = createInterface({ input: stdin, output, prompt, terminal: true, historySize: 0, signal });

  return new Promise((resolve) => {
    let answer: string | undefined;

    // While readline has the terminal, Ctrl-C is a key and not a signal.
    lines.on('SIGINT', () => process.emit('SIGINT', 'SIGINT'));
    lines.once('line', (line) => {
      answer = line.trim();
      lines.close();
    });
    lines.once('close', () => {
      if (isSecret || answer === undefined) stderr.write('\n');
      resolve(answer);
    });

    if (isSecret) stderr.write(prompt);
    else lines.prompt();
  });
}
