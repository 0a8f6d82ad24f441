export { startTour, tour } from './tour';
