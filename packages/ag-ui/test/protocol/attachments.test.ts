import { getText } from '@longhaul/core';
import { expect, it } from 'vitest';
import { formatMessages, hostInProcess, runClient, SUCCESS, startFixture } from './fixture.ts';

const createFile = (type, mimeType, bytes) => ({
  type,
  source: { type: 'data', value: Buffer.from(bytes).toString('base64'), mimeType },
  metadata: { filename: 'upload' },
});

it.each([
  ['a CSV with a BOM', createFile('document', 'application/vnd.ms-excel', '\ufeffcity\nKöln'), ']\ncity\nKöln'],
  ['text with a charset', createFile('document', 'text/plain; charset=latin1', [0x4b, 0xf6]), ']\nKö'],
  ['a data URL', { type: 'document', source: { type: 'url', value: 'data:text/markdown;base64,IyBIaQ==' } }, '# Hi'],
  ['text that is not UTF-8', createFile('document', 'text/csv', [0x4b, 0xf6]), 'text in utf-8'],
  [
    'an archive',
    createFile('document', 'application/zip', [0x50, 0x4b, 0, 0]),
    '"upload" (application/zip) was skipped',
  ],
  ['audio', createFile('audio', 'audio/wav', 'RIFF'), '(audio/wav) was skipped'],
  ['a file URL', { type: 'image', source: { type: 'url', value: 'file:///photo.png' } }, 'http URL'],
  ['an oversized image', createFile('image', 'image/png', Buffer.alloc(4 << 20)), 'over the limit'],
])('sends the model %s as text or as a notice', async (_name, part, expectedText) => {
  const { createStockClient, model } = await startFixture();
  const [lastEvent, request] = await Promise.all([runClient(createStockClient(), [part]), model.reply('Read')]);
  expect(lastEvent).toMatchObject(SUCCESS);
  expect(getText(request.messages[0].content)).toContain(expectedText);
});

it('passes skipped files to input.project, which can convert them', async () => {
  const projectInput = ({ skippedFiles: [{ name, mediaType, data }] }) => ({
    content: `${name} ${mediaType} ${atob(data)}`,
  });
  const { createStockClient, model } = await startFixture(hostInProcess, {
    handler: { input: { project: projectInput } },
  });
  const [, request] = await Promise.all([
    runClient(createStockClient(), [createFile('audio', 'audio/wav', 'RIFF')]),
    model.reply('Heard'),
  ]);
  expect(request.messages[0].content).toBe('upload audio/wav RIFF');
});

it('accepts the message after a refused one, which the stock client resends', async () => {
  const { createStockClient, model } = await startFixture();
  const client = createStockClient();
  await expect(runClient(client, ' ')).rejects.toMatchObject({ status: 400 });
  await Promise.all([runClient(client, 'Hello'), model.reply('Hi')]);
  expect(formatMessages(client)).toEqual(['user: Hello', 'assistant: Hi']);
});
