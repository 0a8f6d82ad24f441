import { observer } from 'mobx-react-lite';
import {
  useEffect,
  useLayoutEffect,
  useRef,
  useState,
  type ClipboardEvent,
  type KeyboardEvent,
  type ReactElement,
} from 'react';
import type { SlashEntry } from '../../core/view-models/types';
import { isTouch } from '../app/appearance';
import { focusOnArrival } from '../app/attention';
import { t } from '../app/language';
import { isKey } from '../controls/field';
import { commandIn } from '../drafts/message-drafts';
import type { MessageText } from './prompt-history';
import { LIST_ID, SuggestionList } from './suggestion-list';
import { commandSuggestions, useMentionSuggestions, type Suggestion } from './use-suggestions';

interface Props {
  sessionId: string | null;
  folder: string | null;
  message: MessageText;
  commands: SlashEntry[];
  placeholder: string;
  onPaste: (event: ClipboardEvent) => void;
  onSubmit: (text: string, steers: boolean) => void;
}

/** The text of a message, with its `@` and `/` menus and its history. */
export const MessageBox = observer(function MessageBox(props: Props): ReactElement {
  const { sessionId, message, onSubmit } = props;
  const { text } = message;
  const box = useRef<HTMLTextAreaElement>(null);
  const nextCaret = useRef<number>(null);

  /** Where the user last typed. Only typing opens a menu, and moving the caret or Escape closes it. */
  const [typing, setTyping] = useState<{ text: string; caret: number; active: number }>();
  const caret = typing?.text === text ? typing.caret : 0;
  const before = text.slice(0, caret);

  const mentions = useMentionSuggestions(commandIn(text) ? '' : before, sessionId, props.folder);
  const menu = mentions ?? (caret === text.length ? commandSuggestions(before, props.commands) : undefined);
  const count = menu?.options.length ?? 0;
  const active = Math.min(typing?.active ?? 0, count - 1);

  useLayoutEffect(() => {
    box.current?.setSelectionRange(box.current.value.length, box.current.value.length);
    if (!isTouch.get()) focusOnArrival(box.current);
  }, [sessionId]);
  // The launch benchmark reads this.
  useEffect(() => void requestAnimationFrame(() => performance.mark('composer')), []);
  useLayoutEffect(() => {
    if (nextCaret.current !== null) box.current?.setSelectionRange(nextCaret.current, nextCaret.current);
    nextCaret.current = null;
  });

  const type = (typed: string, place: number): void => {
    message.edit(typed);
    setTyping({ text: typed, caret: place, active: 0 });
  };

  const choose = (option: Suggestion, mayRun = true): void => {
    if (option.isWhole && mayRun) return onSubmit(option.text.trim(), false);

    const head = text.slice(0, menu?.start) + option.text;
    nextCaret.current = head.length;
    type(head + text.slice(caret), head.length);
  };

  /** These two give whether they took the key. */
  const steerMenu = (event: KeyboardEvent): boolean => {
    if (!menu || !typing) return false;
    const option = menu.options[active];
    const step = { ArrowDown: 1, ArrowUp: count - 1 }[event.key];

    if (event.key === 'Escape') setTyping(undefined);
    else if (step !== undefined && option) setTyping({ ...typing, active: (active + step) % count });
    else if (event.key !== 'Enter' && event.key !== 'Tab') return false;
    else if (menu.isStale) return true;
    else if (option) choose(option, event.key === 'Enter');
    else return false;
    return true;
  };

  const steerHistory = ({ key, currentTarget }: KeyboardEvent<HTMLTextAreaElement>): boolean => {
    const { selectionStart: start, selectionEnd: end } = currentTarget;

    // Anywhere else the arrows move the caret. A recalled prompt starts with the caret at its end.
    const isAtEnd = message.isRecalled && start === text.length;
    if (key === 'ArrowUp') return (end === 0 || isAtEnd) && message.recall(1);
    return key === 'ArrowDown' && isAtEnd && message.recall(-1);
  };

  const onKeyDown = (event: KeyboardEvent<HTMLTextAreaElement>): void => {
    if (event.nativeEvent.isComposing || event.keyCode === 229 || event.shiftKey) return;

    const isPlain = !event.ctrlKey && !event.metaKey && !event.altKey;
    if (isPlain && (steerMenu(event) || steerHistory(event))) return event.preventDefault();
    if (!isKey(event, 'Enter')) return;

    event.preventDefault();
    onSubmit(text, event.ctrlKey || event.metaKey);
  };

  return (
    <>
      {menu && <SuggestionList suggestions={menu} active={active} onChoose={choose} />}

      {/* The wrapper holds a hidden copy of the text, and so grows with it. */}
      <div className="composer-text" data-text={text.slice(0, 4000)}>
        <textarea
          id="message"
          ref={box}
          rows={1}
          aria-label={t('composer.label')}
          aria-autocomplete="list"
          aria-controls={count > 0 ? LIST_ID : undefined}
          aria-activedescendant={count > 0 ? `${LIST_ID}-${active}` : undefined}
          placeholder={props.placeholder}
          value={text}
          onChange={({ target }) => type(target.value, target.selectionStart)}
          onSelect={({ currentTarget: { value, selectionStart } }) =>
            setTyping((last) => (last?.text === value && last.caret !== selectionStart ? undefined : last))
          }
          onBlur={() => setTyping(undefined)}
          onKeyDown={onKeyDown}
          onPaste={props.onPaste}
        />
      </div>
    </>
  );
});
