import { createContext, useContext } from 'react';
import type { NamedFile } from '../../core/view-models/types';
import { engine } from '../app/connection';
import { useAnswerTo } from '../app/use-answer-to';
import { showFile, showPage } from '../workbench/workbench-state';

/** A name that is still being written is not looked up. */
const REST_MS = 80;
const NAMES_AT_ONCE = 200;

/** Whose files a text names. Relative paths start at `folder`, or else at the session's folder. */
export interface Place {
  session: string;
  folder?: string;
  /** The names are looked up again when this changes. */
  revision?: number;
}

export const PlaceContext = createContext<Place | undefined>(undefined);

/** By place, the names that go to the engine together. */
const batches = new Map<string, { names: string[]; found: Promise<(NamedFile | null)[]> }>();

/** The file that a name means, once the engine has said that there is one. */
export function useNamedFile(name: string): { file?: NamedFile; isKnown: boolean } {
  const place = useContext(PlaceContext);
  const ask = async (): Promise<{ name: string; file?: NamedFile }> => ({
    name,
    file: place && (await lookUp(place, name)),
  });

  const { state, failure } = useAnswerTo(JSON.stringify([place, name]), ask, REST_MS);
  return state?.name === name ? { file: state.file, isKnown: true } : { isKnown: failure !== undefined };
}

/** A page is for looking at, unless a line of it is meant. */
export function openInWorkbench(session: string, path: string, line?: number): void {
  if (line === undefined && /\.html?$/i.test(path)) showPage(session, { path });
  else showFile(session, { path, line });
}

async function lookUp({ session: id, folder }: Place, name: string): Promise<NamedFile | undefined> {
  const key = JSON.stringify([id, folder]);
  let batch = batches.get(key);

  if (!batch || batch.names.length === NAMES_AT_ONCE) {
    const names: string[] = [];
    const found = new Promise((resolve) => setTimeout(resolve)).then(() => {
      if (batches.get(key)?.names === names) batches.delete(key);
      return engine.call('reply.files', { id, folder, names });
    });
    batches.set(key, (batch = { names, found }));
  }

  if (!batch.names.includes(name)) batch.names.push(name);
  return (await batch.found)[batch.names.indexOf(name)] ?? undefined;
}
