import type { IncomingMessage, ServerResponse } from 'node:http';
import { posix } from 'node:path';
import type { Session } from '../../session/session';
import { answerFromFolder, findInSite, readSiteFile, type SiteAnswer } from '../../workspace/folder-site';
import { fileAfterTurn, type FileHistory } from '../history';
import type { LoadedFiles } from './loaded-files';
import type { PageAccess } from './page-access';
import { isNavigation, sendNote, withReporter, type PageNote } from './page-html';

const NOTES: Record<number, PageNote | undefined> = { 403: 'refused', 413: 'tooLarge' };

interface Parts {
  folder: string;
  access: PageAccess;
  loaded: LoadedFiles;
  history: FileHistory;
  session: Session;
  /** Every file is given as it was after this turn. */
  turn: number | undefined;
}

/** Answers a page's requests from the session's folder. */
export class FolderPages {
  /** The folder of the page that was shown last, as a URL has it. */
  private base = '/';

  constructor(private readonly parts: Parts) {}

  async answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { pathname, search } = new URL(`http://localhost${request.url}`);
    const { status, type, body, location, note, found } = await findInSite(this.base, pathname, (path) =>
      this.look(path),
    );

    if (location) return void response.writeHead(status, { location: location + search }).end();
    if (!isNavigation(request)) return void response.writeHead(status, { 'content-type': type }).end(body);
    if (status !== 200) return sendNote(response, status, note ?? NOTES[status] ?? 'missing');

    // The window names the page by its address, to the agent and to file history.
    if (found !== pathname) return void response.writeHead(302, { location: found + search }).end();

    this.base = posix.dirname(`${found}.`);
    response.writeHead(status, { 'content-type': type });
    response.end(type.startsWith('text/html') ? withReporter(body, note) : body);
  }

  private async look(pathname: string): Promise<SiteAnswer & { note?: PageNote }> {
    const { folder, access, loaded, history, session, turn } = this.parts;
    let note: PageNote | undefined;

    const read = async (path: string): Promise<Buffer | undefined> => {
      if (turn === undefined) return loaded.add(path).then(() => readSiteFile(path));

      const past = await fileAfterTurn(history, session, path, turn);
      note = past.state === 'found' ? past.nearest : past.state;
      return past.state === 'found' ? past.bytes : undefined;
    };

    const answer = await answerFromFolder(folder, pathname, (path) => access.mayRead(path), read);
    return { ...answer, note };
  }
}
