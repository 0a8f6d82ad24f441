export type { Offers as PreviewOffers } from './offers';
export type { HostStanding } from './page-access';
export type { ShownSite } from './views';
