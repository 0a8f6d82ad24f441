export { Catalog } from './catalog';
export { Skills } from './skills';
