import { classifyFailure } from '@longhaul/core/adapter';
import { expect, test } from 'vitest';

const endpoint = { id: 'vendor', secrets: ['a-secret-of-ours'] };
const classifyError = (status, error, headers = {}) =>
  classifyFailure(
    {
      kind: 'server',
      status,
      body: typeof error === 'string' ? error : JSON.stringify({ error }),
      getHeader: (name) => headers[name],
    },
    endpoint,
  );

test.each([
  [401, 'Unauthorized', 'auth'],
  [403, { type: 'permission_error', message: 'No access' }, 'auth'],
  [400, { message: 'API key not valid. Please pass a valid API key.' }, 'auth'],
  [402, '', 'quota'],
  [429, { type: 'GoUsageLimitError', message: 'Limit reached' }, 'quota'],
  [429, { code: 'insufficient_quota', message: 'You exceeded your current quota' }, 'quota'],
  [429, { type: 'rate_limit_error', message: 'Extra usage is required for long context requests.' }, 'quota'],
  [429, { type: 'rate_limit_error', message: 'Add a payment method to go on.' }, 'quota'],
  [429, { message: 'Rate limit reached on tokens per day (TPD)' }, 'quota'],
  [429, { message: 'quota', details: [{ quotaId: 'RequestsPerDayPerProject' }, { retryDelay: '3s' }] }, 'quota'],
  [400, { message: 'Your credit balance is too low to access the API.' }, 'quota'],
  [400, { message: 'You have reached your specified API usage limits.' }, 'quota'],
  [429, '', 'rate_limited'],
  [
    429,
    {
      message: 'You exceeded your current quota, check your plan and billing details.',
      details: [{ retryDelay: '34s' }],
    },
    'rate_limited',
  ],
  [
    429,
    { message: 'Rate limit reached on requests per min (RPM). Add a payment method at /account/billing.' },
    'rate_limited',
  ],
  [429, { message: 'Too many input tokens per minute. Reduce the length of the messages.' }, 'rate_limited'],
  [400, { message: 'ThrottlingException: Too many tokens, please wait before trying again.' }, 'rate_limited'],
  [undefined, { type: 'invalid_request_error', message: 'Request was throttled' }, 'rate_limited'],
  [undefined, { code: 429, message: 'Provider returned error' }, 'rate_limited'],
  [408, '', 'transient'],
  [502, '<html>Bad gateway</html>', 'transient'],
  [529, { type: 'overloaded_error', message: 'Overloaded' }, 'transient'],
  [undefined, { type: 'api_error', message: 'Oops' }, 'transient'],
  [200, { code: 502, message: 'Provider returned error' }, 'transient'],
  [400, { message: 'prompt is too long: 210000 tokens > 200000 maximum' }, 'context_overflow'],
  [400, { message: 'input length and `max_tokens` exceed context limit: 190000 + 32000 > 200000' }, 'context_overflow'],
  [400, { code: 'context_length_exceeded', message: 'No' }, 'context_overflow'],
  [undefined, { message: 'Your input exceeds the context window of this model.' }, 'context_overflow'],
  [
    400,
    { message: "This model's maximum context length is 4096 tokens. However, you requested 5000" },
    'context_overflow',
  ],
  [
    400,
    { message: 'The decoder prompt (length 5000) is longer than the maximum model length of 4096.' },
    'context_overflow',
  ],
  [400, 'prompt too long; exceeded max context length by 120 tokens', 'context_overflow'],
  [400, { message: 'the input length exceeds the context length' }, 'context_overflow'],
  [500, { message: 'the request exceeds the available context size, try increasing it' }, 'context_overflow'],
  [
    400,
    { message: 'The input token count (1200000) exceeds the maximum number of tokens allowed' },
    'context_overflow',
  ],
  [400, { message: 'Input is too long for requested model.' }, 'context_overflow'],
  [
    400,
    { message: "This model's maximum prompt length is 131072 but the request contains 200000 tokens." },
    'context_overflow',
  ],
  [404, { type: 'not_found_error', message: 'model: nope' }, 'permanent'],
  [400, { message: "Invalid schema for function 'billing_report': daily is not an object" }, 'permanent'],
  [307, '', 'permanent'],
  [undefined, { code: 'invalid_prompt', message: 'Flagged' }, 'permanent'],
  [undefined, { code: 'invalid_prompt', message: 'Flagged. Please try again with a different prompt.' }, 'permanent'],
  [undefined, { code: 'failed_to_download_image', message: 'Timeout while downloading' }, 'permanent'],
  [undefined, { type: 'validationException', message: 'Malformed input' }, 'permanent'],
  [undefined, { type: 'modelStreamErrorException', message: 'Oops' }, 'transient'],
  [400, { message: 'Tool names must be unique: refund_payment, billing_report' }, 'permanent'],
  [undefined, { type: 'billing_error', message: 'No' }, 'quota'],
  [429, { message: 'No', details: { error_code: 'contract_spend_limit_reached' } }, 'quota'],
  [
    429,
    { message: 'Your usage limit grows with time.', details: { error_code: 'ramp_limit_exceeded' } },
    'rate_limited',
  ],
  [400, { message: 'No', details: { error_code: 'request_json_values_limit_exceeded' } }, 'context_overflow'],
  [undefined, { message: 'Gremlins' }, 'unknown'],
])('status %s with %j is %s', (status, error, failureClass) => {
  expect(classifyError(status, error).failureClass).toBe(failureClass);
});

test.each([
  [400, 'messages.1.content.0: Invalid `signature` in `thinking` block', 'reasoning'],
  [400, 'The encrypted content for item rs_1 could not be verified.', 'reasoning'],
  [400, 'Corrupted thought signature.', 'reasoning'],
  [400, 'messages.2.content.0.image.source.base64: image exceeds 5 MB maximum', 'media'],
  [413, 'Request exceeds the maximum size', 'size'],
  [400, "Invalid schema for function 'resize_image'", 'configuration'],
  [404, 'The model gpt-vision does not exist', 'configuration'],
  [500, 'The image service is down', undefined],
])('status %s with "%s" refuses %s', (status, message, refused) => {
  expect(classifyError(status, { message }).refused).toBe(refused);
});

test.each([
  [400, 'media_download_failed'],
  [400, 'media_processing_failed'],
  [400, 'document_text_limit_exceeded'],
  [403, 'organization_media_urls_disabled'],
])('status %s with the code %s refuses media, whatever its message', (status, error_code) => {
  expect(classifyError(status, { message: 'It does not exist.', details: { error_code } })).toMatchObject({
    refused: 'media',
    message: expect.stringContaining(error_code),
  });
});

test('reads the delay from either header, from a date and from the body', () => {
  expect(classifyError(429, '', { 'retry-after': '2', 'retry-after-ms': '1500' }).retryAfterMs).toBe(1500);
  expect(classifyError(429, '', { 'retry-after': '2.5' }).retryAfterMs).toBe(2500);
  expect(
    classifyError(429, '', { 'retry-after': new Date(Date.now() + 600_000).toUTCString() }).retryAfterMs,
  ).toBeGreaterThan(500_000);
  expect(classifyError(undefined, { message: 'Rate limit. Please try again in 250ms.' }).retryAfterMs).toBe(250);
  expect(classifyError(undefined, { message: 'Rate limit. Please try again in 1m2.5s.' }).retryAfterMs).toBe(62_500);
  expect(classifyError(undefined, { message: 'Rate limit. Please retry after 6 seconds.' }).retryAfterMs).toBe(6000);
  expect(classifyError(429, '', { 'retry-after': 'soon' }).retryAfterMs).toBeUndefined();
});

test('bounds the message, and shows no credential even at the truncation point', () => {
  const { message, cause } = classifyError(
    500,
    `${'x'.repeat(1490)} a-secret-of-ours Bearer abcdefghijklmnop ${'y'.repeat(1e6)}`,
  );
  expect(message.length).toBeLessThan(2200);
  expect(message).not.toMatch(/a-secret|abcdefgh/);
  expect(cause).toBeUndefined();
});
