export { type ConformanceCase, type ConformanceOptions, storeConformance } from './conformance/suite.ts';
