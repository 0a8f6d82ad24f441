export { guards } from './guards';
export { spendingLimit, stepLimit } from './limits';
export { progressReport } from './progress-report';
export { replyChecks } from './reply-checks';
