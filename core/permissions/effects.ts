import { realLocation } from '../files/real-path';

export interface CommandEffect {
  line: string;
  /** Where it starts. */
  cwd: string;
  /** Only `bash` is parsed. A line in any other dialect always asks. */
  dialect: 'bash' | 'other';
  /** The model asks to run it outside the sandbox. */
  leavesSandbox?: boolean;
}

/** What one call would touch. The gate judges this, and never a tool's name. */
export interface Effects {
  reads?: string[];
  writes?: string[];
  command?: CommandEffect;
  host?: string;
}

/** One thing that a call touches. Paths are real paths. */
export interface Touch {
  kind: 'read' | 'write' | 'command' | 'host' | 'undeclared' | 'nothing';
  target: string;
  /** The path as it was given, where a link made it differ from the real one. */
  alias?: string;
}

/** Resolves a call's effects against the files as they are now. `undefined` effects are undeclared. */
export async function touchesOf(effects: Effects | undefined): Promise<Touch[]> {
  if (!effects) return [{ kind: 'undeclared', target: '' }];

  const real = async (kind: Touch['kind'], path: string): Promise<Touch> => {
    const target = await realLocation(path);
    return target === path ? { kind, target } : { kind, target, alias: path };
  };

  const { reads = [], writes = [], command, host } = effects;
  const touches = await Promise.all([
    ...reads.map((path) => real('read', path)),
    ...writes.map((path) => real('write', path)),
  ]);
  if (command !== undefined) touches.push({ kind: 'command', target: command.line });
  if (host !== undefined) touches.push({ kind: 'host', target: host });

  return touches.length > 0 ? touches : [{ kind: 'nothing', target: '' }];
}
