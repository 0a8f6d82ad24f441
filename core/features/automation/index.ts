export { denialsIn } from './denials';
export { MAX_WAIT_MS, Poller } from './poller';
export { runUnattended } from './unattended';
