// A page that exposes assistant-ui's runtime for a LonghaulAgent as `window.runtime`.
import { useAgUiRuntime } from '@assistant-ui/react-ag-ui';
import { createElement } from 'react';
import { createRoot } from 'react-dom/client';
import { LonghaulAgent } from '../../src/client.ts';

const agent = new LonghaulAgent({ url: '/agent', threadId: 'thread/1', headers: { 'x-user': 'ann' } });

function Page() {
  Object.assign(window, { runtime: useAgUiRuntime({ agent }) });
  return null;
}

createRoot(document.body).render(createElement(Page));
