// Serves one route of the use-chat suite. Each route has its own process, so that its CPU time excludes other routes'
// garbage collection.
import { createOpenAI, type OpenAIProvider } from '@ai-sdk/openai';
import { convertToModelMessages, streamText, type UIMessage } from 'ai';
import { type AgentOptions, createAgent } from 'longhaul';
import { toNodeListener } from 'longhaul/ag-ui';
import { createAiSdkProvider, createUiMessageHandler } from 'longhaul/ai-sdk';
import { listenOnLoopback } from '../../listen.ts';

type Route = (request: Request) => Promise<Response>;
type RouteFactory = (model: ReturnType<OpenAIProvider['chat']>, baseUrl: string) => Route;

export type RouteName = keyof typeof ROUTES;
/** `serve` is answered with the route's URL, and `cpu` with this process's CPU time in microseconds. */
export type ServerCommand = { type: 'serve'; routeName: RouteName; baseUrl: string } | { type: 'cpu' };

function createLonghaulRoute(provider: AgentOptions['provider']): Route {
  const agent = createAgent({ provider, model: 'bench' });
  return createUiMessageHandler({ agent, authorize: () => ({ ownerId: 'bench' }) });
}

const ROUTES = {
  peer: (model) => async (request) => {
    const { messages } = (await request.json()) as { messages: UIMessage[] }; // The only client is the benchmark's.
    return streamText({ model, messages: await convertToModelMessages(messages) }).toUIMessageStreamResponse();
  },
  builtIn: (_model, baseUrl) => createLonghaulRoute({ type: 'openai-compatible', baseUrl, apiKey: 'none' }),
  adapted: (model) => createLonghaulRoute(createAiSdkProvider(model)),
  // A lower bound for any route on `model`: it only reads the model's stream, and answers once at the end.
  modelOnly: (model) => async () => {
    const { stream } = await model.doStream({ prompt: [{ role: 'user', content: [{ type: 'text', text: 'Go' }] }] });
    let text = '';
    for await (const part of stream) if (part.type === 'text-delta') text += part.delta;
    return Response.json({ type: 'finish', text });
  },
} satisfies Record<string, RouteFactory>;

process.on('message', (command: ServerCommand) => {
  if (command.type === 'cpu') {
    const { user, system } = process.cpuUsage();
    return void process.send?.(user + system);
  }
  const { routeName, baseUrl } = command;
  const route = ROUTES[routeName](createOpenAI({ baseURL: baseUrl, apiKey: 'none' }).chat('bench'), baseUrl);
  void listenOnLoopback(toNodeListener(route)).then((url) => process.send?.(url));
});
process.on('disconnect', () => process.exit());
