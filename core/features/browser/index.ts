export { browser } from './browser';
export type { BrowserProgram } from './launch';
export { pageRunner, printer, type PrintPage, type RunInPage } from './offline-page';
