import type { ToolScope } from '@longhaul/core';
import { resolvesToSecret, createReadFilter } from '../workspace/file-access.ts';
import { readWholeFile } from '../base/open-file.ts';
import { decodeUnicode } from '../base/text-file.ts';
import { resolveWorkspacePath, type Workspace } from '../workspace/workspace.ts';

const MAX_FILE_BYTES = 32 * 1024;

/** Returns the text of the `paths` that are inside the roots, are readable without approval and fit in `maxBytes`. */
export async function readSummaryFiles(
  workspace: Workspace,
  paths: string[],
  maxBytes: number,
  scope: ToolScope,
): Promise<{ path: string; text: string }[]> {
  const files: { path: string; text: string }[] = [];
  let remainingBytes = maxBytes;
  for (const path of new Set(paths)) {
    try {
      const target = await resolveWorkspacePath(workspace, path);
      if (resolvesToSecret(path, target) || !createReadFilter(workspace, scope)(target)) continue;
      const { text } = decodeUnicode(
        target,
        (await readWholeFile(target, Math.min(remainingBytes, MAX_FILE_BYTES))).bytes,
      );
      if (Buffer.byteLength(text) > remainingBytes) continue;
      remainingBytes -= Buffer.byteLength(text);
      files.push({ path, text });
    } catch {
      // An unreadable file is omitted from the summary; the model can still call Read.
    }
  }
  return files;
}
