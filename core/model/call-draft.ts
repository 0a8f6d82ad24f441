import { parseJson } from './json';
import type { Call, CallDraft } from './protocol';

/** Most calls are whole sooner, and a line that came and went at once would only flicker. */
const REPORT_MS = 400;

/** The usual argument for a file, or a patch's first header. Inside a JSON string these quotes would be escaped. */
const FILE =
  /"(?:file_)?path"\s*:\s*"((?:[^"\\]|\\.){1,400})"|\*\*\* (?:Add|Update) File: ([^"\\]{1,400})\\n/;

/** Reports how far the call that is being written has got. The returned function ends that, with a report of none. */
export function watchDraft(latest: () => Call | undefined, report: (draft?: CallDraft) => void): () => void {
  let last: (CallDraft & { call: Call }) | undefined;

  const timer = setInterval(() => {
    const call = latest();
    if (!call?.name) return;

    const known = last?.call === call ? last : undefined;
    const bytes = Buffer.byteLength(call.arguments);
    if (bytes === known?.bytes) return;

    const draft = { tool: call.name, file: known?.file ?? fileIn(call.arguments), bytes };
    last = { ...draft, call };
    report(draft);
  }, REPORT_MS);

  return () => {
    clearInterval(timer);
    if (last) report();
  };
}

function fileIn(json: string): string | undefined {
  const [, argument, header] = FILE.exec(json) ?? [];
  return header ?? (argument && (parseJson(`"${argument}"`) as string | undefined));
}
