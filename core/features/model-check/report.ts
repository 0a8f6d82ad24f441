import {
  sayIn,
  translate,
  type Language,
  type Phrase,
  type StringKey,
  type Values,
} from '../../../resources/translations';
import { dollarText } from '../../../resources/translations/cost-text';
import type { ReportRow } from '../../agent/slash-command';
import { problemOf } from '../../errors/user-error';
import { ModelError } from '../../model/model-error';
import { textOf } from '../../model/protocol';
import { addSpend, NO_SPEND, promptTokens } from '../../model/usage';
import { clip, oneLine } from '../../workspace/bounded-text';
import { COLOURS, type Answer, type Findings } from './probe';

/** With less, Cairn's prompt and a few files fill the window. */
const ROOMY_WINDOW = 16_000;

/** A server that counts under this share of what was sent has dropped the rest. */
const CUT_SHARE = 0.5;

const MAX_QUOTE = 120;

type Verdict = { tone: ReportRow['tone']; key: StringKey; values?: Values; why?: ModelError };
type Found = Findings & { first: Answer; answers: Answer[] };

const CHECKS = { streaming, tools, images, reasoning, caching, window, cost };

export function rowsOf(findings: Findings, language: Language): ReportRow[] {
  const say = sayIn(language);
  const inWords = (message: Phrase): string => translate(language, message);
  const { first, second, image, warnings } = findings;
  if (first instanceof ModelError)
    return [{ name: say('modelCheck.connection'), tone: 'bad', notes: [inWords(problemOf(first).message)] }];

  const answers = [first, second, image].filter(isAnswer);
  const rows = Object.entries(CHECKS).map(([name, check]): ReportRow => {
    const { tone, key, values, why } = check({ ...findings, first, answers });
    const notes = why ? [inWords(problemOf(why).message)] : [];
    return { name: say(`modelCheck.${name as keyof typeof CHECKS}`), value: say(key, values), tone, notes };
  });
  return [...rows, ...warnings.map((warning): ReportRow => ({ name: inWords(warning), tone: 'warn' }))];
}

function isAnswer(outcome: Answer | ModelError | undefined): outcome is Answer {
  return outcome !== undefined && !(outcome instanceof ModelError);
}

function quoteOf({ blocks }: Answer): Values {
  return { answer: clip(oneLine(textOf(blocks)), MAX_QUOTE) };
}

function streaming({ first, answers }: Found): Verdict {
  const values = { seconds: (first.firstMs / 1000).toFixed(1) };
  // A whole reply can have a piece each for its reasoning, its text and its call.
  return answers.some(({ pieces, blocks }) => pieces > blocks.length)
    ? { tone: 'good', key: 'modelCheck.streams', values }
    : { tone: 'warn', key: 'modelCheck.comesWhole', values };
}

function tools({ first, second, code, quirks }: Found): Verdict {
  if (!quirks.tools) return { tone: 'bad', key: 'notice.noTools' };
  if (!second) return { tone: 'bad', key: 'modelCheck.noCall', values: quoteOf(first) };
  if (!isAnswer(second)) return { tone: 'bad', key: 'modelCheck.resultFailed', why: second };

  return textOf(second.blocks).replace(/\D/g, '').includes(code)
    ? { tone: 'good', key: 'modelCheck.roundTrip' }
    : { tone: 'bad', key: 'modelCheck.resultUnread', values: quoteOf(second) };
}

function images({ image, quirks }: Found): Verdict {
  if (!image || !quirks.images) return { tone: 'quiet', key: 'modelCheck.noImages' };
  if (!isAnswer(image)) return { tone: 'warn', key: 'modelCheck.imageFailed', why: image };

  return COLOURS.test(textOf(image.blocks))
    ? { tone: 'good', key: 'modelCheck.sawImage' }
    : { tone: 'warn', key: 'modelCheck.imageUnseen', values: quoteOf(image) };
}

function reasoning({ first, second, quirks }: Found): Verdict {
  if (!first.blocks.some(({ type }) => type === 'reasoning'))
    return { tone: 'quiet', key: 'modelCheck.noReasoning' };
  if (!isAnswer(second)) return { tone: 'quiet', key: 'modelCheck.notTried' };

  return quirks.reasoningReplay === 'strip'
    ? { tone: 'quiet', key: 'modelCheck.reasoningWithheld' }
    : { tone: 'good', key: 'modelCheck.replayed' };
}

function caching({ second }: Found): Verdict {
  if (!isAnswer(second)) return { tone: 'quiet', key: 'modelCheck.notTried' };

  const { usage } = second;
  if (usage.isEstimate) return { tone: 'quiet', key: 'modelCheck.noCounts' };
  return usage.cacheRead > 0
    ? {
        tone: 'good',
        key: 'modelCheck.cached',
        values: { read: usage.cacheRead.toLocaleString('en'), all: promptTokens(usage).toLocaleString('en') },
      }
    : { tone: 'warn', key: 'modelCheck.uncached' };
}

function window({ window: tokens, first: { usage, sent } }: Found): Verdict {
  const read = promptTokens(usage);
  if (read < sent * CUT_SHARE) return { tone: 'warn', key: 'notice.truncated', values: { read, sent } };
  if (tokens === undefined) return { tone: 'warn', key: 'modelCheck.noWindow' };

  const values = { tokens: tokens.toLocaleString('en') };
  return tokens < ROOMY_WINDOW
    ? { tone: 'warn', key: 'modelCheck.smallWindow', values }
    : { tone: 'good', key: 'modelCheck.windowSize', values };
}

function cost({ answers }: Found): Verdict {
  const { usage, unpriced, cost: dollars, requests: count } = answers.reduce(addSpend, NO_SPEND);
  const values = {
    count,
    tokens: (promptTokens(usage) + usage.output).toLocaleString('en'),
    cost: dollarText(dollars),
  };
  return unpriced > 0
    ? { tone: 'warn', key: 'modelCheck.unpriced', values }
    : { tone: 'good', key: 'modelCheck.priced', values };
}
