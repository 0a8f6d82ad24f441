export { type Aside, askAside, askBilled, askModel, isOverLimit, limitedBy } from './aside';
export { recovery } from './recovery';
export { warnOfRouter } from './router-hook';
export { Router } from './router';
export { chooseChain } from './scenarios';
