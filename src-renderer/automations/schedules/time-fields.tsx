import { observer } from 'mobx-react-lite';
import { useId, type ComponentProps, type ReactElement } from 'react';
import { engine } from '../../app/connection';
import { language, say, t } from '../../app/language';
import { useAnswerTo } from '../../app/use-answer-to';
import { Field } from '../../controls/field';
import { PRESETS, timingOf, type Preset, type TimeChoice } from './presets';
import { nextRunsLine } from './run-times';

const TYPING_MS = 150;

/** Cron's numbers, from Monday on. */
const DAYS = [1, 2, 3, 4, 5, 6, 0];

interface Props {
  choice: TimeChoice;
  onChange: (changes: Partial<TimeChoice>) => void;
}

/** When a schedule runs: a preset, the fields that it needs, and what they come to. */
export const TimeFields = observer(function TimeFields({ choice, onChange }: Props): ReactElement {
  const { preset } = choice;
  const zones = useId();

  const field = (name: Exclude<keyof TimeChoice, 'preset'>, props: ComponentProps<'input'>): ReactElement => (
    <Field label={t(`schedule.field.${name}`)}>
      <input
        className="input"
        required
        spellCheck={false}
        value={choice[name]}
        onChange={({ target }) => onChange({ [name]: target.value })}
        {...props}
      />
    </Field>
  );

  return (
    <>
      <div className="automation-fields">
        <Field label={t('schedule.field.repeat')}>
          <select
            className="input"
            value={preset}
            onChange={({ target }) => onChange({ preset: target.value as Preset })}
          >
            {PRESETS.map((name) => (
              <option key={name} value={name}>
                {t(`schedule.preset.${name}`)}
              </option>
            ))}
          </select>
        </Field>
        {preset === 'weekly' && (
          <Field label={t('schedule.field.day')}>
            <select
              className="input"
              value={choice.day}
              onChange={({ target }) => onChange({ day: target.value })}
            >
              {DAYS.map((day) => (
                <option key={day} value={day}>
                  {dayName(day)}
                </option>
              ))}
            </select>
          </Field>
        )}
        {preset === 'delay' && field('delay', { placeholder: '10m, 2h, 1d' })}
        {preset === 'once' && field('moment', { type: 'datetime-local' })}
        {preset === 'hourly' && field('minute', { type: 'number', min: 0, max: 59 })}
        {['daily', 'weekdays', 'weekly'].includes(preset) && field('time', { type: 'time' })}
        {preset === 'cron' && field('cron', { className: 'input schedule-cron' })}
        {field('timeZone', { list: zones })}
      </div>
      <datalist id={zones}>
        {Intl.supportedValuesOf('timeZone').map((zone) => (
          <option key={zone}>{zone}</option>
        ))}
      </datalist>
      <Preview choice={choice} />
    </>
  );
});

const Preview = observer(function Preview({ choice }: Pick<Props, 'choice'>): ReactElement {
  const timing = timingOf(choice);
  const { state, failure } = useAnswerTo(
    JSON.stringify(timing ?? null),
    async () => timing && engine.call('schedule.preview', timing),
    TYPING_MS,
  );

  return (
    <output className="schedule-preview">
      {!timing && <span className="muted">{t('schedule.incomplete')}</span>}
      {timing && failure && <span className="tone-bad">{say(failure.message)}</span>}
      {timing && state && (
        <>
          <span>{state.words[language()]}</span>
          <small>{nextRunsLine(state.nextRuns, state.timeZone)}</small>
        </>
      )}
    </output>
  );
});

/** 2023 began on a Sunday. */
function dayName(day: number): string {
  return new Date(2023, 0, 1 + day).toLocaleString(language(), { weekday: 'long' });
}
