import type { ReactNode } from 'react';
import { Chat } from './chat';

export default async function Page({ searchParams }: { searchParams: Promise<{ chat?: string }> }): Promise<ReactNode> {
  const { chat = 'demo' } = await searchParams;
  return <Chat key={chat} id={String(chat)} />;
}
