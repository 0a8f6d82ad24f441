import type { Tool } from './tool';

/** Tools that come from outside, such as an MCP server's. Nothing is started until one of them is wanted. */
export interface ToolSet {
  /** What the names of its tools start with, such as `mcp__github__`. */
  prefix: string;
  /** A few words for the index, where its name does not say enough. */
  hint?: string;
  /** Gives the tools as they are now. It is called often, and throws a `ToolError` if they are out of reach. */
  load(signal: AbortSignal): Promise<LoadedSet>;
  /** The tools as they were last seen, if that is known. A search then need not start anything to pass them over. */
  remembered?(): Promise<Pick<Tool, 'name' | 'description'>[] | undefined>;
}

export interface LoadedSet {
  tools: Tool[];
  /** What their maker tells a model about them. */
  instructions?: string;
}
