// Models' context windows, prices and capabilities. Not covered by the compatibility promise.

export { describeModel, listModels } from './catalog/catalog.ts';
export { parseModelName } from './catalog/model-name.ts';
export { getEffortRank, getModelFacts, type ModelFacts } from './catalog/model-table.ts';
export type { CatalogTarget } from './catalog/price-list.ts';
