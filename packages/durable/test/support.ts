import { onTestFinished } from 'vitest';

export { createTempDirectory } from '@longhaul/test-support/temp-directory';

export {
  createLeaseRequest,
  FIRST_APPEND,
  createInputCommand,
  createSampleEvents,
  createLargeEvents,
} from '../src/conformance/fixtures.ts';

export const RUNNING = { status: 'running', runnable: true };

export function closeAfterTest(resource) {
  onTestFinished(() => resource.close());
  return resource;
}
