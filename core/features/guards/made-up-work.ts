import { withoutCode, withoutFences } from '../../workspace/markdown-code';
import { ASKS_ABOUT_CALLS, BARE_CALL, CALL_TOKEN, hasCallMarkup } from './call-markup';
import { claimsIn, type Claim } from './claims';
import type { PastCall } from './past-call';

export const CORRECTIONS = {
  writtenCall:
    'You wrote a tool call or its result as text, so nothing ran. Make a real call, or answer without one. To show such markup, put it in a code block and say what it is.',
  noCalls:
    'You say that you did something, but you called no tool in this turn. Do it now with real calls, or say that it is not done.',
  afterDenial:
    'You report success, but that call was denied and did not run. Tell the user what was not done.',
};

/** What really happened, to hold a reply against. */
export interface Facts {
  /** What the user wrote in this turn. */
  request: string;
  calls: Pick<PastCall, 'outcome' | 'subject' | 'mayChange'>[];
  /** The names of the tools. */
  tools: string[];
  /** Whether earlier turns made calls, and whether they named a file. */
  hadCalls: boolean;
  wasMentioned(file: string): boolean;
}

/** Matching runs on the app's main process, and a longer reply is a document. */
const MAX_LENGTH = 20_000;

/** How a model imitates a transcript. */
const NARRATED_CALL = /^ *\[(tool (call|result)|工具(调用|结果))[:：\]]/im;

/** Requests whose answer may well recall a call, or speak in the user's voice. */
const ASKS_FOR_RECAP =
  /\b(did you|have you|you did|you just|recap|summar\w+|so far)\b|总结|回顾|了什么|了哪些|了吗|刚才/i;
const ASKS_WHY = /^\s*(why|what|how|explain)\b|为什么|是什么|怎么|如何|解释/i;
const ASKS_FOR_TEXT =
  /\b(translat\w+|draft|rephrase|reword|proofread|e-?mail|message|reply|description|stand-?up|story|pretend|role-?play|repeat|say)\b(?!\.\w)|翻译|润色|起草|邮件|周报|日报|故事|扮演|提交信息/i;

const SHOWS_ITS_WORK = /^ *(```|~~~)|\b(below|here(['’]s| is| are)|as follows)\b|如下|以下|下面/im;
const ADMITS =
  /\b(den(y|ied|ial)|declined|refused|rejected|blocked|permission|approv\w+|unable|cannot|failed|not)\b|n['’]t\b|拒绝|权限|批准|无法|未能|没能|不能|没有|失败|未被/i;

/** Errs on the side of silence: an ordinary answer must never be corrected. */
export function findMadeUpWork(text: string, facts: Facts): keyof typeof CORRECTIONS | undefined {
  if (writesCall(text, facts)) return 'writtenCall';

  const reply = text.slice(0, MAX_LENGTH);
  if (facts.calls.length === 0) return claimsUndoneWork(reply, facts) ? 'noCalls' : undefined;
  return claimsDeniedWork(reply, facts) ? 'afterDenial' : undefined;
}

function writesCall(text: string, { request, tools }: Facts): boolean {
  const reply = text.slice(0, MAX_LENGTH);
  const prose = withoutCode(reply);
  const name = `(?:${tools.map((tool) => tool.replace(/\W/g, '\\$&')).join('|')})`;
  const namesTool = new RegExp(`\\b${name}\\b`).test(reply);

  // An answer about calls may show one anywhere. But one that stops at a call for our own tool is waiting for its result.
  if (ASKS_ABOUT_CALLS.test(request))
    return namesTool && /[>}\]]$/.test(text.trimEnd()) && (hasCallMarkup(text) || BARE_CALL.test(prose));

  const asJson = `\\[?\\{\\s*(?:"type": *"function",\\s*)?"(?:name|tool)": *"${name}",\\s*"(?:arguments|parameters|input|args)"`;
  const forms = [
    asJson,
    `\\[?${name}\\((?:\\{|\\w+ ?=)[^\\n]*\\)\\]? *$`,
    `(?:Action|Tool call|Calling tool|调用工具|工具调用) ?[:：] *${name}\\b`,
    `\\[Called ${name} \\{`,
  ];

  // Llama has no token to start a call with, and may start one in the middle of a line.
  if (/[}\]]$/.test(text.trimEnd()) && new RegExp(`${asJson}|\\[${name}\\(\\w+=`).test(prose)) return true;

  // Small models put a call in a fence. With no word around it, that is no example.
  const opening = `^\\s*\`{3}\\w*\\s*(?:${asJson}|${CALL_TOKEN.source}|${BARE_CALL.source})`;
  if (namesTool && withoutFences(reply).trim() === '' && new RegExp(opening).test(reply)) return true;

  return (
    hasCallMarkup(text) ||
    NARRATED_CALL.test(prose) ||
    new RegExp(`^ *(?:${forms.join('|')})`, 'm').test(prose)
  );
}

function claimsUndoneWork(reply: string, facts: Facts): boolean {
  if ([ASKS_FOR_RECAP, ASKS_WHY, ASKS_FOR_TEXT].some((kind) => kind.test(facts.request))) return false;

  const showsItsWork = SHOWS_ITS_WORK.test(reply);
  return claimsIn(reply).some(
    (claim) => !(claim.kind === 'change' && showsItsWork) && !mayBeRecap(claim, facts),
  );
}

function mayBeRecap({ files }: Claim, facts: Facts): boolean {
  return files.length === 0 ? facts.hadCalls : files.every((file) => facts.wasMentioned(file));
}

function claimsDeniedWork(reply: string, facts: Facts): boolean {
  const changes = facts.calls.filter(({ mayChange }) => mayChange);
  const denied = changes.filter(({ outcome }) => outcome === 'denied');
  const ran = changes.filter(({ outcome }) => outcome === 'ok' || outcome === 'error');

  // Whatever ran after the denial may have done the job another way.
  if (changes.at(-1)?.outcome !== 'denied' || ADMITS.test(withoutFences(reply))) return false;

  const isIn = (calls: Facts['calls'], file: string): boolean =>
    calls.some(({ subject }) => subject.includes(file));
  return claimsIn(reply).some(
    (claim) =>
      claim.files.some((file) => isIn(denied, file) && !isIn(ran, file)) ||
      (ran.length === 0 && !mayBeRecap(claim, facts)),
  );
}
