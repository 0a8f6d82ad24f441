import {
  Asterisk,
  Bot,
  Braces,
  Brackets,
  Cloud,
  Code,
  FileSearch,
  Hash,
  LogIn,
  LogOut,
  MessageCircleQuestion,
  Repeat,
  Split,
  SquareTerminal,
  ToggleLeft,
  Type,
  Wrench,
  type LucideIcon,
} from 'lucide-react';
import type { NodeType, PortType } from '../../../../core/view-models/types';

/** In the palette's order. */
export const NODE_ICONS: Record<NodeType, LucideIcon> = {
  input: LogIn,
  agent: Bot,
  search: FileSearch,
  program: SquareTerminal,
  code: Code,
  condition: Split,
  loop: Repeat,
  ask: MessageCircleQuestion,
  remote: Cloud,
  output: LogOut,
  tool: Wrench,
};

/** A port's type is told by its sign, so that colour is left for state. */
export const PORT_ICONS: Record<PortType, LucideIcon> = {
  text: Type,
  number: Hash,
  boolean: ToggleLeft,
  list: Brackets,
  object: Braces,
  any: Asterisk,
};
