import { setTimeout as sleep } from 'node:timers/promises';
import { type AssistantPart, getText, type JsonObject, type Message, type ModelProvider } from 'longhaul';

/** A rule-based model that needs no API key. */
export const demoModel: ModelProvider = {
  id: 'demo',
  async generate({ messages }, { signal, onText }) {
    const [text, name, input = {}] = chooseReply(messages.at(-1));
    for (const word of text.split(/(?= )/)) onText(await sleep(80, word, { signal }));
    const calls: AssistantPart[] = name ? [{ type: 'tool_call', id: 'call', name, input }] : [];
    return { content: [{ type: 'text', text }, ...calls], finishReason: name ? 'tool_calls' : 'stop' };
  },
};

function chooseReply(last: Message | undefined): [text: string, toolName?: string, input?: JsonObject] {
  const text = getText(last?.content ?? '');
  if (last?.role !== 'tool') {
    if (!/refund/i.test(text)) return [`You said: ${text}`];
    return [
      'Let me look that order up and see what was paid for it.',
      'lookUpOrder',
      { orderId: /\d+/.exec(text)?.[0] ?? '1042' },
    ];
  }
  if (last.isError) return ['Nothing was refunded.'];
  if (last.toolName === 'refund') return ['The payment has settled, and the money is back on your card.'];
  const { orderId, paid } = JSON.parse(text);
  return [`You paid $${paid}, and I can refund all of it.`, 'refund', { orderId, amount: paid }];
}
