import { isObject, parseJson } from './json';
import {
  callsOf,
  type Block,
  type Call,
  type Delta,
  type ModelEvent,
  type Replay,
  type Stop,
} from './protocol';
import { splitThinking, ThinkTags } from './think-tags';
import type { Usage } from './usage';

type CallPiece = Extract<ModelEvent, { type: 'call' }>;
type TextPiece = Extract<ModelEvent, Delta>;
type TextBlock = Exclude<Block, Call>;

export interface BuiltReply {
  blocks: Block[];
  /** Missing when the stream broke off. */
  stop: Stop | undefined;
  usage: Partial<Usage>;
}

/** The one stream accumulator: it builds a reply from events, however a provider cut them up or left them out. */
export class ReplyBuilder {
  private readonly blocks: Block[] = [];
  private readonly textsByIndex = new Map<string, TextBlock>();
  private readonly callsByIndex = new Map<number, Call>();
  private readonly callsById = new Map<string, Call>();
  private readonly ends = new Map<Call, ObjectEnd>();
  private readonly thinkTags = new ThinkTags();
  private lastCall: Call | undefined;
  private usage: Partial<Usage> = {};
  private stop: Stop | undefined;
  private hasEnded = false;

  constructor(private readonly step: number) {}

  /** The call that the latest piece of a call belonged to. */
  get latestCall(): Call | undefined {
    return this.lastCall;
  }

  /** Gives the text that can now be shown. */
  add(event: ModelEvent): Delta[] {
    switch (event.type) {
      case 'text':
      case 'reasoning': {
        this.addText(event);
        const deltas =
          event.type === 'text' ? this.thinkTags.add(event.text) : [{ type: event.type, text: event.text }];
        return deltas.filter((delta) => delta.text !== '');
      }
      case 'call':
        this.addCallPiece(event);
        break;
      case 'usage':
        // Some gateways repeat running totals, so the last value of each count wins.
        for (const [kind, count] of Object.entries(event.usage)) {
          if (typeof count === 'number' && count >= 0) Object.assign(this.usage, { [kind]: count });
        }
        break;
      case 'stop':
        this.stop = event.stop;
        break;
      case 'end':
        this.hasEnded = true;
    }
    return [];
  }

  finish(): BuiltReply {
    const calls = callsOf(this.blocks);
    for (const call of calls) call.arguments = decodeOnce(call.arguments);

    // Some gateways close a healthy stream and never say why. Whole arguments show that nothing was cut.
    const isWhole =
      this.hasEnded &&
      calls.every((call) => call.arguments.trim() === '' || parseJson(call.arguments) !== undefined);
    const stop = this.stop ?? (isWhole ? { reason: 'done' as const, raw: '' } : undefined);

    return { blocks: this.withThinkingApart(), stop, usage: this.usage };
  }

  private addText({ type, text, index, replay }: TextPiece): void {
    const key = `${type} ${index}`;
    let block = this.textsByIndex.get(key);

    if (!block) {
      block = { type, text: '' } as TextBlock;
      this.blocks.push(block);
      this.textsByIndex.set(key, block);
    }
    block.text += text;
    mergeReplay(block, replay);
  }

  private addCallPiece(piece: CallPiece): void {
    const index = piece.index ?? undefined;
    const byId = piece.id ? this.callsById.get(piece.id) : undefined;
    const open = index === undefined ? (byId ?? this.lastCall) : this.callsByIndex.get(index);
    const call = open && !startsAnother(open, piece, this.ends.get(open)?.isWhole) ? open : this.openCall();
    const isNamelessTwin = open && call !== open && !piece.name;

    if (index !== undefined) this.callsByIndex.set(index, call);
    this.lastCall = call;

    // An empty id or name never overwrites a real one.
    if (piece.id && !call.wireId) this.callsById.set(piece.id, call);
    call.wireId ||= piece.id ?? '';
    call.name ||= isNamelessTwin ? open.name : (piece.name ?? '');
    call.arguments += piece.arguments ?? '';
    this.ends.get(call)?.add(piece.arguments ?? '');
    mergeReplay(call, piece.replay);
  }

  private openCall(): Call {
    const id = `call_${this.step}_${this.ends.size + 1}`;
    const call: Call = { type: 'call', id, wireId: '', name: '', arguments: '' };
    this.blocks.push(call);
    this.ends.set(call, new ObjectEnd());
    return call;
  }

  /** The raw text stays with its block, because its maker wants its own tags back. */
  private withThinkingApart(): Block[] {
    const first = this.blocks.find((block) => block.type === 'text');
    const hasReasoningField = this.blocks.some((block) => block.type === 'reasoning');

    return this.blocks.flatMap((block): Block[] => {
      if (block !== first) return [block];

      const { reasoning, text } = splitThinking(first.text, !hasReasoningField);
      if (text === first.text) return [block];
      return [
        { type: 'reasoning', text: reasoning },
        { type: 'text', text, replay: { ...first.replay, raw: first.text } },
      ];
    });
  }
}

/** Some servers give no index, and some give every call the same one. */
function startsAnother(open: Call, piece: CallPiece, isWhole = false): boolean {
  if (piece.name && open.name && piece.name !== open.name) return true;

  // A few mint a new id for each piece of one call. Such a piece has no name, and more is still to come.
  const hasOtherId = Boolean(piece.id && open.wireId && piece.id !== open.wireId);
  if (hasOtherId && piece.name) return true;

  // With no ids to go by, a call whose arguments are already whole can take no more.
  const bringsMore =
    piece.arguments?.trimStart().startsWith('{') || hasOtherId || (piece.name && !open.wireId);
  return Boolean(bringsMore) && isWhole;
}

/** Lists grow piece by piece. Anything else is whole when it comes. */
function mergeReplay(block: Block, replay: Replay): void {
  for (const [key, value] of Object.entries(replay ?? {})) {
    if (value === undefined || value === null) continue;

    const before = (block.replay ??= {})[key];
    if (Array.isArray(before) && Array.isArray(value)) before.push(...value);
    else block.replay[key] = Array.isArray(value) ? [...value] : value;
  }
}

/** Arguments are always an object, so a JSON string that holds one was encoded twice. */
function decodeOnce(json: string): string {
  const inner = json.trimStart().startsWith('"') ? parseJson(json) : undefined;
  return typeof inner === 'string' && isObject(parseJson(inner)) ? inner : json;
}

/** Tells whether JSON that comes in pieces is one whole object yet, and reads each piece only once. */
class ObjectEnd {
  isWhole = false;

  private text = '';
  private depth = 0;
  private state: 'bare' | 'string' | 'escape' | 'closed' = 'bare';

  add(piece: string): void {
    if (this.state === 'closed') {
      this.isWhole &&= piece.trim() === '';
      return;
    }
    this.text += piece;

    for (const character of piece) {
      if (this.state === 'escape') this.state = 'string';
      else if (character === '"') this.state = this.state === 'bare' ? 'string' : 'bare';
      else if (this.state === 'string' && character === '\\') this.state = 'escape';
      else if (this.state === 'bare' && character === '{') this.depth++;
      else if (this.state === 'bare' && character === '}' && --this.depth === 0) return this.close();
    }
  }

  private close(): void {
    this.state = 'closed';
    this.isWhole = isObject(parseJson(this.text));
  }
}
