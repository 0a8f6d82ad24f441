import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import { engine } from '../../app/connection';
import { say, t } from '../../app/language';
import { useAnswerTo } from '../../app/use-answer-to';
import { Callout } from '../../controls/callout';
import { Field } from '../../controls/field';

/** With no workflow, it is the prompt that runs. */
export interface ActionChoice {
  title: string;
  prompt: string;
  workflow: string;
  inputs: Record<string, unknown>;
}

interface Props {
  folder: string | null;
  choice: ActionChoice;
  onChange: (changes: Partial<ActionChoice>) => void;
}

/** What a schedule runs: a prompt, or one of its folder's workflows with that one's inputs. */
export const ActionFields = observer(function ActionFields(props: Props): ReactElement {
  const { folder, choice, onChange } = props;
  const files = useAnswerTo(folder ?? '', () => engine.call('workflow.list', { folder })).state ?? [];
  const names = new Set([...files.map(({ name }) => name), choice.workflow].filter(Boolean));

  return (
    <>
      <div className="automation-fields">
        <Field label={t('schedule.field.title')}>
          <input
            className="input"
            value={choice.title}
            onChange={({ target }) => onChange({ title: target.value })}
          />
        </Field>
        <Field label={t('schedule.field.action')}>
          <select
            className="input"
            value={choice.workflow}
            onChange={({ target }) => onChange({ workflow: target.value, inputs: {} })}
          >
            <option value="">{t('schedule.aPrompt')}</option>
            {[...names].map((name) => (
              <option key={name} value={name}>
                {t('schedule.runsWorkflow', {
                  name: files.find((file) => file.name === name)?.title ?? name,
                })}
              </option>
            ))}
          </select>
        </Field>
      </div>

      {choice.workflow ? (
        <InputFields {...props} />
      ) : (
        <Field label={t('schedule.field.prompt')} hint={t('schedule.promptHint')}>
          <textarea
            className="input"
            required
            rows={3}
            value={choice.prompt}
            onChange={({ target }) => onChange({ prompt: target.value })}
          />
        </Field>
      )}
    </>
  );
});

const InputFields = observer(function InputFields({ folder, choice, onChange }: Props): ReactElement | null {
  const { workflow: name, inputs } = choice;
  const { state, failure, isStale } = useAnswerTo(JSON.stringify([folder, name]), () =>
    engine.call('workflow.read', { folder, name }),
  );
  if (isStale) return null;
  if (failure) return <Callout tone="warn" text={say(failure.message)} />;

  // An empty field is left out, so that the workflow's own default holds.
  const set = (id: string, text: string): void => {
    const { [id]: _, ...others } = inputs;
    onChange({ inputs: text ? { ...others, [id]: text } : others });
  };
  const nodes = Object.entries(state?.workflow.nodes ?? {}).filter(([, { type }]) => type === 'input');

  // A value whose input has left the workflow is refused, so there must be a field in which to clear it.
  const strays = Object.keys(inputs).filter((id) => !nodes.some(([known]) => known === id));

  return (
    <div className="automation-fields">
      {strays.map((id) => (
        <Field key={id} label={id} hint={t('schedule.strayInput')}>
          <input
            className="input"
            value={textOf(inputs[id])}
            onChange={({ target }) => set(id, target.value)}
          />
        </Field>
      ))}
      {nodes.map(([id, node]) => (
        <Field key={id} label={id} hint={textOf(node.with?.description)}>
          <input
            className="input"
            required={node.with?.default === undefined}
            placeholder={textOf(node.with?.default)}
            value={textOf(inputs[id])}
            onChange={({ target }) => set(id, target.value)}
          />
        </Field>
      ))}
    </div>
  );
});

function textOf(value: unknown): string {
  return typeof value === 'string' ? value : (JSON.stringify(value) ?? '');
}
