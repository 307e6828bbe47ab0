import { expect, it, vi } from 'vitest';
import { createSecretRedactor } from '../src/base/redactor.ts';
import { createSafeLogger } from '../src/base/safe-logger.ts';

it('passes fields to the logger only when there are some, and redacts both arguments', () => {
  const warn = vi.fn();
  const logger = createSafeLogger({ warn }, createSecretRedactor(['hunter2']));
  logger.warn('Password hunter2');
  logger.warn('Failed', { password: 'hunter2' });

  expect(warn.mock.calls).toStrictEqual([['Password [REDACTED]'], ['Failed', { password: '[REDACTED]' }]]);
});
