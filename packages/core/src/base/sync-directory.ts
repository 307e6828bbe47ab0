/** The signature of `open` in `node:fs/promises`. The caller supplies it, because core has no file system access. */
type OpenFile = (path: string, flags: 'r') => Promise<{ sync(): Promise<void>; close(): Promise<void> }>;

/** Makes the entries of the directory at `path` durable. A no-op on Windows, which journals them and cannot open a directory. */
export async function syncDirectory(path: string, openFile: OpenFile): Promise<void> {
  if (process.platform === 'win32') return;
  const handle = await openFile(path, 'r');
  await handle.sync().finally(() => handle.close());
}
