import { FormData } from 'undici/lib/web/fetch/formdata.js';
import { Headers } from 'undici/lib/web/fetch/headers.js';
import { fetch } from 'undici/lib/web/fetch/index.js';
import { Request } from 'undici/lib/web/fetch/request.js';
import { Response } from 'undici/lib/web/fetch/response.js';

/**
 * What undici's `install` does, without the rest of the package. Otherwise a vendor's SDK, by naming `Headers`, makes
 * Node load a second copy of undici that sends nothing.
 */
export function installFetch(): void {
  Object.assign(globalThis, { fetch, FormData, Headers, Request, Response });
}
