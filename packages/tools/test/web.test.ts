import { once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { getCACertificates, setDefaultCACertificates } from 'node:tls';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { createPrivateCa } from '@longhaul/test-support/certificates';
import { describe, expect, it, onTestFinished } from 'vitest';
import { downloadUrl } from '../src/web/download.ts';
import { resolveAllowedAddresses, parseAllowedUrl } from '../src/web/host-policy.ts';
import { PNG, createFixture } from './fixture.ts';

const REFUSED = { code: 'TOOL_PERMISSION_DENIED' };

async function startSite(pages, webFetch = { allowPrivateNetwork: true }) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    const [status, headers, body] = pages(server.address().port)[request.url];
    response.writeHead(status, headers).end(body);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close());
  const { port } = server.address();
  return { ...createFixture({}, () => ({ webFetch })), requests, port, url: `http://127.0.0.1:${port}` };
}

describe('the address guard, without connecting', () => {
  const checkAddresses = (...addresses) =>
    resolveAllowedAddresses(new URL('http://site.test'), {}, async () =>
      addresses.map((address) => ({ address, family: 0 })),
    );

  it.each(
    '127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1 255.255.255.255 :: ::1 fe80::1 fd00::1 ::ffff:127.0.0.1 ::7f00:1 64:ff9b::a00:1 2002:7f00:1::'.split(
      ' ',
    ),
  )('refuses a name that has %s among its addresses', async (address) => {
    await expect(checkAddresses('93.184.216.34', address)).rejects.toMatchObject(REFUSED);
  });

  it('allows public addresses', async () => {
    expect(await checkAddresses('93.184.216.34', '2606:2800:220:1::1')).toHaveLength(2);
  });

  it.each([
    ['https://docs.a.test/x', { allowedHosts: ['A.test'] }, undefined, true],
    ['https://bücher.test', { allowedHosts: ['bücher.test'] }, undefined, true],
    ['https://nota.test', { allowedHosts: ['a.test'] }, undefined, false],
    ['https://a.test', { allowedHosts: ['*.a.test'] }, undefined, false],
    ['https://a.test', { allowedHosts: [] }, undefined, false],
    ['https://X.a.test./', { allowedHosts: ['a.test'], blockedHosts: ['x.a.test'] }, undefined, false],
    ['https://b.test', { allowedHosts: ['a.test', 'b.test'] }, ['a.test'], false],
    ['https://b.test', { allowedHosts: ['a.test'] }, ['b.test'], false],
    ['https://a.test@b.test', {}, undefined, false],
    ['file:///notes.txt', {}, undefined, false],
  ])('checks %s against %j and the domains %j', (url, policy, allowDomains, isAllowed) => {
    const checkUrl = () => parseAllowedUrl(url, policy, { capabilities: { network: { allowDomains } } });
    if (isAllowed) expect(checkUrl()).toBeInstanceOf(URL);
    else expect(checkUrl).toThrow(/host|URL/);
  });
});

describe('WebFetch', () => {
  it('does not reach a loopback server by default, however it is spelled', async () => {
    const { callTool, port, requests } = await startSite(() => ({}), {});
    for (const host of ['127.0.0.1', 'localhost', '2130706433', '0x7f.1']) {
      await expect(callTool('WebFetch', { url: `http://${host}:${port}/` })).rejects.toMatchObject(REFUSED);
    }
    expect(requests).toEqual([]);
  });

  it('follows redirects and turns HTML into Markdown, in the charset that it declares', async () => {
    const html = '<meta charset="windows-1252"><script>hidden()</script><h1>Caf\xe9</h1><a href="/b">more</a>';
    const { callForText, url } = await startSite(() => ({
      '/': [302, { location: '/page' }],
      '/page': [
        200,
        { 'content-type': 'text/html', 'content-encoding': 'gzip' },
        gzipSync(Buffer.from(html, 'latin1')),
      ],
    }));
    expect(await callForText('WebFetch', { url })).toBe(`[HTTP 200 from ${url}/page]\n# Café\n\n[more](/b)`);
  });

  it('converts a large page of unclosed tags, and omits inline images', async () => {
    const html = `<img alt="logo" src="data:image/png;base64,AAAA"><ul>${'<li>item<p>more <span>x'.repeat(10_000)}`;
    const { callForText, url } = await startSite(() => ({ '/': [200, { 'content-type': 'text/html' }, html] }));
    expect(await callForText('WebFetch', { url })).toMatch(/!\[logo\]\(data:…\)\s+- item[^]*offset 50000/);
  });

  it('applies the policy at each redirect, and fails on a redirect loop', async () => {
    const { callTool, url, requests } = await startSite(
      (port) => ({ '/': [302, { location: `http://localhost:${port}/next` }], '/loop': [307, { location: '/loop' }] }),
      { allowPrivateNetwork: true, blockedHosts: ['localhost'] },
    );
    await expect(callTool('WebFetch', { url })).rejects.toMatchObject(REFUSED);
    expect(requests).toEqual(['/']);
    await expect(callTool('WebFetch', { url: `${url}/loop` })).rejects.toThrow('redirects more than');
  });

  it('resolves each hop once, and connects to the resolved address', async () => {
    const { port, scope } = await startSite((at) => ({
      '/': [302, { location: `http://second.test:${at}/end` }],
      '/end': [200, {}, 'arrived'],
    }));
    const asked = [];
    const resolveHost = async (name) => asked.push(name) && [{ address: '127.0.0.1', family: 4 }];
    const page = await downloadUrl(`http://first.test:${port}`, {
      ...scope,
      policy: { allowPrivateNetwork: true },
      resolve: resolveHost,
    });
    expect([page.body.toString(), asked]).toEqual(['arrived', ['first.test', 'second.test']]);
  });

  it('limits the decompressed size and the page size', async () => {
    const body = gzipSync(Buffer.alloc(20e6, 'a'));
    const { callForText, url } = await startSite(() => ({ '/': [200, { 'content-encoding': 'gzip' }, body] }));
    expect(await callForText('WebFetch', { url })).toMatch(/\na{50000}\n.*offset 50000/);
    expect(await callForText('WebFetch', { url, offset: 5_240_000 })).toMatch(/\na{2880}\n.*Only the first/);
  });

  it('returns images, marks an error status and refuses other binary data', async () => {
    const { callTool, url } = await startSite(() => ({
      '/image': [200, {}, PNG],
      '/gone': [404, {}, 'No such page'],
      '/zip': [200, { 'content-type': 'application/zip' }, 'PK\0\0'],
    }));
    expect((await callTool('WebFetch', { url: `${url}/image` })).content[0].type).toBe('image');
    expect(await callTool('WebFetch', { url: `${url}/gone` })).toMatchObject({
      isError: true,
      display: { status: 404 },
    });
    await expect(callTool('WebFetch', { url: `${url}/zip` })).rejects.toThrow('application/zip');
  });
});

it('offers WebSearch only with a webSearch function, and validates its result', async () => {
  expect(createFixture().getTool('WebSearch')).toBeUndefined();
  const webSearch = (query) => (query === 'bad' ? [{ title: 'x' }] : [{ title: query, url: 'https://a.test' }]);
  const { callForText } = createFixture({}, () => ({ webSearch }));
  expect(await callForText('WebSearch', { query: 'tides' })).toBe('tides\nhttps://a.test');
  await expect(callForText('WebSearch', { query: 'bad' })).rejects.toThrow('0.url');
});

it.each([
  ['application/ld+json', Buffer.from('{"a":"<meta charset=\'koi8-r\'> Málaga"}')],
  ['text/plain', Buffer.from('<meta charset="shift_jis"> Málaga')],
  ['text/csv', Buffer.from('\uFEFFMálaga', 'utf16le')],
  [
    'application/rss+xml',
    Buffer.from('<?xml version="1.0" encoding="ISO-8859-1"?><meta charset="utf-8"/>Málaga', 'latin1'),
  ],
])('ignores a meta charset tag in %s', async (type, body) => {
  const { callForText, url } = await startSite(() => ({
    '/': [200, { 'content-type': type, 'content-encoding': 'br' }, brotliCompressSync(body)],
  }));
  expect(await callForText('WebFetch', { url })).toContain('Málaga');
});

it('applies a deny rule to the host of a redirect', async () => {
  const { callTool, url, requests } = await startSite((port) => ({
    '/': [302, { location: `http://localhost:${port}/next` }],
  }));
  const isDenied = (toolName, [host]) => toolName === 'WebFetch' && host === 'localhost';
  await expect(callTool('WebFetch', { url }, { isDenied })).rejects.toMatchObject(REFUSED);
  expect(requests).toEqual(['/']);
});

it('fails on a corrupt compressed body', async () => {
  const { callTool, url } = await startSite(() => ({ '/': [200, { 'content-encoding': 'gzip' }, 'not gzip'] }));
  await expect(callTool('WebFetch', { url })).rejects.toThrow('could not be fetched');
});

it('fetches over HTTPS, and verifies the certificate against the host name and not the address', async () => {
  const { ca, tls } = createPrivateCa();
  const server = createTlsServer(tls, (request, response) => response.end(`SNI ${request.socket.servername}`));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const defaultCertificates = getCACertificates();
  onTestFinished(() => {
    setDefaultCACertificates(defaultCertificates);
    server.close();
  });
  const { port } = server.address();
  const { scope } = createFixture({});
  const resolveHost = async () => [{ address: '127.0.0.1', family: 4 }];
  const downloadFrom = (host) =>
    downloadUrl(`https://${host}:${port}`, { ...scope, policy: { allowPrivateNetwork: true }, resolve: resolveHost });

  await expect(downloadFrom('site.test')).rejects.toMatchObject({ code: 'UNABLE_TO_VERIFY_LEAF_SIGNATURE' });
  setDefaultCACertificates([ca]);
  expect((await downloadFrom('site.test')).body.toString()).toBe('SNI site.test');
  await expect(downloadFrom('other.test')).rejects.toMatchObject({ code: 'ERR_TLS_CERT_ALTNAME_INVALID' });
});
