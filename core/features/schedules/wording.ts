import cronstrue from 'cronstrue';
import 'cronstrue/locales/zh_CN.js';
import { phrase, sayIn, type Language, type Phrase } from '../../../resources/translations';
import type { Plan, When, Words } from './schedule';
import { wallText } from './wall-time';

const LOCALES = { en: 'en', zh: 'zh_CN' };

/** When it runs, in plain words and in each language, since the engine does not know its reader's. */
export function wordsFor(when: When): Words {
  return { en: wordsIn('en', when), zh: wordsIn('zh', when) };
}

/** What an approval says beside the prompt. */
export function approvalLines({ when, mode }: Plan, nextRuns: string[]): Phrase[] {
  const zone = when.timeZone;
  const lines = [phrase('schedule.approval.mode', { mode })];
  if ('at' in when) return [phrase('schedule.once', { time: wallText(when.at, zone), zone }), ...lines];

  const times = nextRuns.map((time) => wallText(time, zone)).join(', ');
  const next = times ? [phrase('schedule.next', { times })] : [];
  return [phrase('schedule.approval.cron', { cron: when.cron, zone }), ...next, ...lines];
}

function wordsIn(language: Language, when: When): string {
  const say = sayIn(language);
  const zone = when.timeZone;

  try {
    if ('at' in when) return say('schedule.once', { time: wallText(when.at, zone), zone });

    // Without `verbose`, a daily line would be only "At 09:00".
    const verbose = /^(\d+ \d+ \* \* \*|@daily)$/.test(when.cron);
    const words = cronstrue.toString(when.cron, {
      locale: LOCALES[language],
      use24HourTimeFormat: true,
      verbose,
    });
    return say('schedule.repeats', {
      words: language === 'zh' ? words.replaceAll(', ', '，').replace(/在(?=\d)/g, '在 ') : words,
      zone,
    });
  } catch {
    return say('schedule.repeats', { words: 'at' in when ? when.at : when.cron, zone });
  }
}
