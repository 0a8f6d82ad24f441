import type { Services } from '../../agent/services';
import type { WorkflowServices } from '../workflows';

export type ScheduleServices = WorkflowServices &
  Pick<Services, 'clock' | 'settings' | 'planEvents' | 'openModel'>;
