import { type ScheduleEntry, type ScheduleBook, wallText } from '../../core/features/schedules';
import type { Mode } from '../../core/config/schema';
import { createEngine, type Engine } from '../../core/engine';
import { UserError } from '../../core/errors/user-error';
import { visibleLine } from '../../resources/translations/visible-text';
import { chosenModel, currentFolder } from './choose-session';
import { usageError } from './exit-code';
import { goalOf, type GoalFlags } from './goal-flags';
import { readStdin } from './stdin';
import { inWords, language, print, printJson, say, tell } from './terminal';

export interface AddOptions extends GoalFlags {
  in?: string;
  at?: string;
  cron?: string;
  tz?: string;
  mode?: Mode;
  model?: string;
  provider?: string;
  title?: string;
  workflow?: string;
  input?: string[];
}

/** `cairn schedule add`. Only the id goes to stdout, for a script to keep. */
export async function add(words: string[], options: AddOptions): Promise<void> {
  const { tz: timeZone, input, model: _, provider: __, ...rest } = options;
  const goal = goalOf(options);
  const folder = await currentFolder();
  const inputs = input && Object.fromEntries(input.map(pairOf));

  const isPiped = words.join() === '-' || (words.length === 0 && !options.workflow);
  const prompt = isPiped ? await readStdin({ isAskedFor: words.length > 0 }) : words.join(' ') || undefined;

  await withBook(async (book, engine) => {
    const model = chosenModel(engine, (await engine.loadConfig(folder)).config, options, null);
    const entry = await book.add({ ...rest, timeZone, prompt, inputs, folder, model, goal });
    if (goal?.command && !(await engine.sandbox.status()).isAvailable)
      tell(say('goal.setUnconfined'), 'yellow');

    print(entry.id);
    await tellPlan(book, entry);
  });
}

/** `cairn schedule list`. */
export function list({ json }: { json?: boolean }): Promise<void> {
  return withBook(async (book) => {
    const entries = await book.list();

    if (json) return printJson(entries);
    if (entries.length === 0) return tell(say('schedule.none'));
    print(entries.map(paragraphOf).join('\n\n'));
    if (entries.some(({ nextRuns }) => nextRuns.length > 0)) await warnOfNoHost(book);
  });
}

export function change(action: 'remove' | 'pause' | 'resume', id: string): Promise<void> {
  return withBook(async (book) => {
    if (action === 'resume') return tellPlan(book, await book.edit(id, { isPaused: false }));

    const { name } = await (action === 'remove' ? book.remove(id) : book.edit(id, { isPaused: true }));
    tell(say(action === 'remove' ? 'schedule.deleted' : 'schedule.pausedIt', { name }));
  });
}

async function withBook(work: (book: ScheduleBook, engine: Engine) => Promise<void>): Promise<void> {
  const engine = await createEngine({ env: process.env });

  try {
    await work(await engine.schedules.open(), engine);
  } catch (error) {
    // Whatever a schedule is refused for, it is for what was typed.
    const isUsage = error instanceof UserError && /^(schedule|workflow)\./.test(error.problem.message.key);
    if (isUsage) error.problem.remedy = 'settings';
    throw error;
  } finally {
    await engine.close();
  }
}

function pairOf(pair: string): [string, string] {
  const [, name, value] = /^([^=]+)=([^]*)$/.exec(pair) ?? [];
  if (name === undefined || value === undefined) throw usageError('schedule.badInput', { pair });
  return [name, value];
}

async function tellPlan(book: ScheduleBook, entry: ScheduleEntry): Promise<void> {
  for (const line of timeLines(entry)) tell(line);
  if (entry.nextRuns.length > 0) await warnOfNoHost(book);
}

async function warnOfNoHost(book: ScheduleBook): Promise<void> {
  if (!(await book.hasHost())) tell(say('schedule.noHost'), 'yellow');
}

function timeLines({ words, when, isPaused, nextRuns }: ScheduleEntry): string[] {
  if (nextRuns.length === 0) return [words[language], say(isPaused ? 'status.paused' : 'schedule.done')];
  if ('at' in when) return [words[language]];

  const times = nextRuns.map((time) => wallText(time, when.timeZone)).join(', ');
  return [words[language], say('schedule.next', { times })];
}

function paragraphOf(entry: ScheduleEntry): string {
  const { id, name, folder, mode, goal, waitsFor, history } = entry;
  const lines = [...timeLines(entry), `${folder ?? say('folder.none')} · ${say(`mode.${mode}`)}`];
  if (goal) lines.push(`${say('goal.title')}: ${goal.command ?? goal.criteria}`);
  if (waitsFor) lines.push(say('schedule.waits', { reason: inWords(waitsFor) }));

  const [last] = history;
  if (last) {
    const parts = [
      say(`schedule.status.${last.status}`),
      last.denied && say('schedule.denied', { count: last.denied }),
      last.session,
      last.problem && inWords(last.problem),
    ];
    lines.push(say('schedule.lastRun', { run: parts.filter(Boolean).join(' · ') }));
  }
  return [`${id}  ${name}`, ...lines].map(visibleLine).join(`\n${' '.repeat(id.length + 2)}`);
}
