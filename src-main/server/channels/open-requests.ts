import { randomInt } from 'node:crypto';
import { FormDialogue } from '../../../core/agent/form-dialogue';
import { answerOf, type Question } from '../../../core/agent/question-broker';
import { parseSlash } from '../../../core/agent/slash-command';
import type { Engine } from '../../../core/engine';
import { UserError } from '../../../core/errors/user-error';
import type { ApprovalRequest } from '../../../core/permissions/approval-broker';
import { phrase, sayIn } from '../../../resources/translations';
import { visibleLine } from '../../../resources/translations/visible-text';
import type { Line } from './channel';
import { approvalText, formText, questionText, quote } from './chat-text';
import type { Sender } from './outbox';

/** `y 427`, or `n 427 use tabs`. An input method may leave out the space, or type wide letters and digits. */
const VERDICT = /^(?:(y|yes|allow|是|允许|同意)|n|no|deny|否|拒绝)\s*(?:(\d{3})(?!\d)\s*([^]*))?$/i;

/** `427 the second one`. */
const NUMBERED = /^([\d０-９]{3})\s+([^]+)$/;

/**
 * Puts a session's approvals and questions to its chat, and reads the replies. Each gets a number, which an approval's
 * reply must repeat: a late or doubled yes then allows nothing else.
 */
export class OpenRequests {
  /** By the request's id. */
  private readonly codes = new Map<string, string>();
  private readonly forms = new WeakMap<Question, FormDialogue>();
  /** It starts anywhere, so that a number from before a restart is unlikely to be in use. */
  private count = randomInt(900);

  constructor(
    private readonly engine: Engine,
    private readonly sessionId: string,
    private readonly line: Line,
    private readonly outbox: Sender,
  ) {
    engine.approvals.on('asked', this.showApproval).on('expired', this.expireApproval);
    engine.questions.on('asked', this.showQuestion).on('expired', this.expireQuestion);
    for (const request of this.approvals) this.showApproval(request);
    for (const question of this.questions) this.showQuestion(question);
  }

  close(): void {
    this.engine.approvals.off('asked', this.showApproval).off('expired', this.expireApproval);
    this.engine.questions.off('asked', this.showQuestion).off('expired', this.expireQuestion);
  }

  /** Says whether the text was a reply to a request. If not, it is an ordinary message. */
  async takeReply(text: string): Promise<boolean> {
    return (await this.takeVerdict(text)) || this.takeAnswer(text);
  }

  private get approvals(): ApprovalRequest[] {
    return this.engine.approvals.pending(this.sessionId).map(({ request }) => request);
  }

  private get questions(): Question[] {
    return this.engine.questions.pending(this.sessionId);
  }

  private async takeVerdict(text: string): Promise<boolean> {
    const [isVerdict, yes, code, words] = VERDICT.exec(text.normalize('NFKC')) ?? [];
    if (!isVerdict) return false;

    const { approvals } = this;
    const request = approvals.find((each) => this.codeOf(each) === code);
    if (!request) {
      if (code && !words) throw new UserError('channel.notOpen', { code });
      // "no 404 page is needed" is a message, and so is a bare yes with nothing to approve.
      if (code || approvals.length === 0) return false;
      throw new UserError('channel.needsNumber');
    }

    // A yes with conditions is no yes to the call as it stands.
    if (yes && words) throw new UserError('channel.needsNumber');
    if (yes && request.card.view === 'plan' && this.line.terms.mode === 'plan')
      throw new UserError('channel.modeTooHigh', { mode: 'plan' });

    await this.engine.call('approval.answer', {
      id: request.id,
      answer: yes ? { decision: 'allow' } : { decision: 'deny', message: words || undefined },
    });
    this.outbox.say(phrase(yes ? 'channel.allowed' : 'channel.denied', { code: this.codeOf(request) }));
    return true;
  }

  private async takeAnswer(text: string): Promise<boolean> {
    const { questions } = this;
    if (questions.length === 0 || parseSlash(text)) return false;

    const [, code, words = ''] = NUMBERED.exec(text) ?? [];
    const named = questions.find((each) => this.codeOf(each) === code?.normalize('NFKC'));
    const question = named ?? (questions.length === 1 ? questions[0] : undefined);
    if (!question) throw new UserError('channel.whichQuestion');

    const typed = named ? words : text;
    const form = this.forms.get(question);
    const answer = form ? form.take(typed) : answerOf(typed, question);

    if (answer) await this.engine.call('question.answer', { id: question.id, answer });
    else if (form) this.outbox.send(formText(form, this.codeOf(question), this.line.terms.language));
    else throw new UserError('error.badChoice');
    return true;
  }

  private codeOf({ id }: { id: string }): string {
    return this.codes.get(id) ?? '';
  }

  /** A call may ask twice under one id, and gets a new number each time. */
  private newCode({ id }: { id: string }): string {
    const open = new Set([...this.approvals, ...this.questions].map((each) => each.id));
    for (const known of this.codes.keys()) if (!open.has(known)) this.codes.delete(known);

    const code = String(100 + (this.count++ % 900));
    this.codes.set(id, code);
    return code;
  }

  private readonly showApproval = (request: ApprovalRequest): void => {
    if (request.sessionId === this.sessionId)
      this.outbox.send(approvalText(request, this.newCode(request), this.line.terms.language), {
        isExact: true,
      });
  };

  private readonly showQuestion = (question: Question): void => {
    if (question.sessionId !== this.sessionId) return;

    const { language } = this.line.terms;
    const code = this.newCode(question);
    if (!question.form) return this.outbox.send(questionText(question, code, language));

    const form = new FormDialogue(question.form, language);
    const heading = sayIn(language)('form.asks', { asker: visibleLine(question.form.asker) });
    this.forms.set(question, form);
    this.outbox.send([heading, quote(question.text), formText(form, code, language)].join('\n'));
  };

  private readonly expireApproval = (request: ApprovalRequest): void => {
    if (request.sessionId === this.sessionId)
      this.outbox.say(phrase('channel.approval.expired', { code: this.codeOf(request) }));
  };

  private readonly expireQuestion = (question: Question): void => {
    if (question.sessionId === this.sessionId)
      this.outbox.say(phrase('channel.question.expired', { code: this.codeOf(question) }));
  };
}
