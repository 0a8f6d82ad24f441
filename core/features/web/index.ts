export { urlSchema, webAddress } from './address';
export { decodeBody } from './charset';
export { download } from './download';
export { offsetSchema, pageAt } from './paging';
export { type WebSearchSetup, saveWebSearch, webSearchSetup } from './search-setup';
export { withinTime } from './time-limit';
