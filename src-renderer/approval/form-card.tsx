import './form-card.css';
import { ExternalLink, MessageCircleQuestion } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useEffect, useRef, type ReactElement } from 'react';
import type { Form, FormField, FormValue, Question, QuestionAnswer } from '../../core/view-models/types';
import { visibleLine, visibleText } from '../../resources/translations/visible-text';
import { focusComposer } from '../app/actions';
import { engine } from '../app/connection';
import { say, t } from '../app/language';
import { useAction } from '../app/use-action';
import { Button } from '../controls/button';
import { Callout } from '../controls/callout';
import type { DraftKey } from '../drafts/draft-store';
import { isNamedLikeKey, mayHoldKey, useDraft } from '../drafts/use-draft';
import { ExpiryNote } from './expiry-note';
import { FormControl } from './form-control';
import { useIsArmed } from './use-answer';

type Values = Record<string, FormValue>;

/** An MCP server's question: a form, or a page to open. The engine checks the answers. */
export const FormCard = observer(function FormCard(props: {
  question: Question;
  form: Form;
  draftKey: DraftKey;
}): ReactElement {
  const { question, form, draftKey } = props;
  const { fields, url } = form;
  const asker = visibleLine(form.asker);
  const [plain, setPlain] = useDraft<Values>([...draftKey, 'values'], {});
  const [secret, setSecret] = useDraft<Values>([...draftKey, 'secrets'], {}, () => true);
  const { run, problem } = useAction();
  const isArmed = useIsArmed();
  const card = useRef<HTMLElement>(null);

  const typed = new Map(Object.entries({ ...plain, ...secret }));
  const faults = problem?.message.key === 'form.invalid' ? problem.message.details : undefined;
  useEffect(() => {
    if (faults) card.current?.querySelector<HTMLElement>('.is-invalid :is(input, select)')?.focus();
  }, [faults]);

  const change = (field: FormField, value: FormValue): void => {
    const { name, title, kind } = field;
    const isSecret =
      field.isSecret === true || isNamedLikeKey(`${name} ${title}`) || (kind === 'uri' && mayHoldKey(value));
    const without = (values: Values): Values =>
      Object.fromEntries(Object.entries(values).filter(([key]) => key !== name));
    setPlain(isSecret ? without(plain) : { ...plain, [name]: value });
    setSecret(isSecret ? { ...secret, [name]: value } : without(secret));
  };
  const send = (answer: QuestionAnswer): void =>
    run(() => engine.call('question.answer', { id: question.id, answer }).then(focusComposer));
  const accept = (): void => {
    // A date that is half typed reads as empty. It must be refused, and not left out.
    const inputs = [...(card.current?.querySelectorAll('input') ?? [])];
    const unfinished = inputs.filter(({ validity }) => validity.badInput).map(({ name }) => name);

    const values = fields.flatMap((field) => {
      const value = unfinished.includes(field.name) ? '?' : sentValue(field, typed.get(field.name));
      return value === undefined ? [] : [[field.name, value] as const];
    });
    send({ action: 'accept', values: Object.fromEntries(values) });
  };
  const openPage = (): void => {
    open(url, '_blank', 'noopener,noreferrer');
    accept();
  };

  return (
    <section ref={card} className="review question-form" aria-label={t('question.title')}>
      <header role="alert">
        <MessageCircleQuestion className="tone-busy" />
        <h2>{t('form.asks', { asker })}</h2>
        <ExpiryNote at={question.expiresAt} />
      </header>

      <div className="review-scroll">
        <p className="question-form-message">{visibleText(question.text)}</p>
        {fields.map((field) => (
          <FormControl
            key={field.name}
            field={field}
            value={typed.get(field.name) ?? field.default}
            fault={faults?.find(({ values }) => values?.field === field.name)}
            onChange={(value) => change(field, value)}
            onEnter={accept}
          />
        ))}
      </div>
      {url && (
        <div className="review-summary">
          <strong>{t('form.opens', { host: new URL(url).host })}</strong>
          <code>{visibleLine(url)}</code>
        </div>
      )}
      {problem && !faults && <Callout tone="bad" text={say(problem.message)} />}

      <footer>
        {fields.length > 0 && (
          <small className="muted">
            {t(fields.some(({ isSecret }) => isSecret) ? 'form.secretGoesTo' : 'form.goesTo', { asker })}
          </small>
        )}
        <div className="review-buttons">
          <Button look="quiet" disabled={!isArmed} onClick={() => send({ action: 'cancel' })}>
            {t('action.cancel')}
          </Button>
          <Button disabled={!isArmed} onClick={() => send({ action: 'decline' })}>
            {t('form.decline')}
          </Button>
          {url ? (
            <Button look="primary" icon={ExternalLink} disabled={!isArmed} onClick={openPage}>
              {t('form.open')}
            </Button>
          ) : (
            <Button look="primary" disabled={!isArmed} onClick={accept}>
              {t(fields.length > 0 ? 'form.send' : 'form.agree')}
            </Button>
          )}
        </div>
      </footer>
    </section>
  );
});

/** An untouched box means no. A time is in this window's zone, which may not be the engine's. */
function sentValue(field: FormField, typed: FormValue | undefined): FormValue | undefined {
  const { kind, isRequired } = field;
  if (typed === undefined && field.default === undefined) {
    if (kind === 'boolean') return false;
    if (kind === 'several' && isRequired) return [];
  }
  const time = kind === 'date-time' && typeof typed === 'string' ? Date.parse(typed) : NaN;
  return Number.isNaN(time) ? typed : new Date(time).toISOString();
}
