import { setTimeout as sleep } from 'node:timers/promises';
import { type AssistantPart, type JsonObject, type Message, type ModelProvider, getText } from 'longhaul';

const POLICY = `You can return anything within 30 days of delivery, used or not. Tell us the order number and we send a prepaid label the same day.

If something arrives damaged, there is no need to send it back. A photo is enough, and we refund the full price, shipping included.

Refunds go to the card that paid, and most banks show them within five working days. Gifts are refunded as store credit, so whoever gave it never finds out.

Made-to-order furniture is the one exception: it can be cancelled until the workshop starts on it, and after that we repair or replace it instead. That is the whole policy.`;

const REFUNDED = 'Done. The refund is on its way to your card.';
const NOT_REFUNDED = 'All right, I have not refunded anything.';

interface Reply {
  thinking?: string;
  text: string;
  calls?: { name: string; input: JsonObject }[];
}

/** A rule-based provider that streams its replies one word at a time. */
export const demoModel: ModelProvider = {
  id: 'demo',
  async generate({ messages }, { signal, onText, onThinking }) {
    const streamWords = async (text: string, onDelta: (delta: string) => void): Promise<void> => {
      for (const word of text.match(/\s*\S+/g) ?? []) onDelta(await sleep(35, word, { signal }));
    };
    const { thinking = '', text, calls = [] } = chooseReply(messages);
    await streamWords(thinking, onThinking);
    await streamWords(text, onText);
    const content: AssistantPart[] = [{ type: 'text', text }];
    if (thinking) content.unshift({ type: 'reasoning', text: thinking });
    for (const [index, call] of calls.entries()) content.push({ type: 'tool_call', id: `call_${index}`, ...call });
    return { content, finishReason: calls.length > 0 ? 'tool_calls' : 'stop' };
  },
};

function chooseReply(messages: readonly Message[]): Reply {
  const last = messages.at(-1);
  const lastText = getText(last?.content ?? '');
  // The result of a call that was still pending when the user sent another message.
  const lateOutcome =
    last?.role === 'user' && last.synthetic && /^\[The pending call .* has (finished|failed)/.exec(lastText)?.[1];
  if (lateOutcome) return { text: lateOutcome === 'finished' ? REFUNDED : NOT_REFUNDED };
  if (last?.role === 'tool') {
    const results = messages.slice(messages.findLastIndex(({ role }) => role !== 'tool') + 1);
    const completed = results.filter((result) => result.role === 'tool' && !result.isError);
    if (completed.length === 0) return { text: NOT_REFUNDED };
    if (last.toolName === 'refund') return { text: REFUNDED };
    const orders: { orderId: string; paid: number }[] = completed.map(({ content }) => JSON.parse(getText(content)));
    return {
      text: 'The lamp arrived damaged, so it qualifies for a full refund.',
      calls: orders.map(({ orderId, paid }) => ({ name: 'refund', input: { orderId, amount: paid } })),
    };
  }
  if (/refund|order/i.test(lastText)) {
    return {
      thinking: 'I should check what happened to the order before I promise any money.',
      text: 'Let me look that up.',
      calls: (lastText.match(/\d+/g) ?? ['1042']).map((orderId) => ({ name: 'look_up_order', input: { orderId } })),
    };
  }
  if (/short|brief/i.test(lastText))
    return { text: 'In short: 30 days, free returns, and damage is refunded in full.' };
  if (/policy|return/i.test(lastText)) return { text: POLICY };
  return { text: `You said: ${lastText.trim()}\n\nI only follow a script. Ask me about returns, or for a refund.` };
}
