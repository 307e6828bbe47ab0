import { type ContentPart, type MessageContent, type ToolScope, getText } from '@longhaul/core';
import { hasErrorCode, getErrorMessage } from '@longhaul/core/internal';
import { resolvesToSecret, createReadFilter } from '../workspace/file-access.ts';
import type { LineRange } from '../files/line-range.ts';
import { statIfPresent } from '../base/open-file.ts';
import { viewFile } from '../files/view-file.ts';
import { resolveWorkspacePath, type Workspace, type WorkspaceResolver } from '../workspace/workspace.ts';
import { listFiles } from '../search/glob-tool.ts';

const MENTION = /(?<=^|[\s([（、，。])@(?:["“]([^"“”\n]{1,1024})["”](#L\d+(?:-L?\d+)?)?|([^\s"“、，。）]{1,1024}))/g;
const MAX_MENTIONS = 200;
const MAX_TEXT_CHARS = 200_000;
const MAX_MEDIA_CHARS = 10_000_000;

interface Mention {
  path: string;
  range: LineRange;
}

/** Appends the files and directories that `content` names with `@`. A mention that is not a path stays plain text. */
export async function expandAttachments(
  content: MessageContent,
  resolveWorkspace: WorkspaceResolver,
  scope: ToolScope,
): Promise<MessageContent> {
  const { context, signal } = scope;
  const parts: ContentPart[] = typeof content === 'string' ? [{ type: 'text', text: content }] : content;
  const mentions = findMentions(parts.map((part) => getText([part])).join('\n'));
  const attached: ContentPart[] = [];
  const used = { text: 0, media: 0 };
  for (const [label, mention] of mentions) {
    try {
      const view = await viewMention(await resolveWorkspace(context), mention, scope);
      if (view === undefined) continue;
      const media = typeof view === 'string' ? [] : view.filter((part) => part.type !== 'text');
      const text = `\n\n<attachment path=${JSON.stringify(label)}>\n${getText(view)}\n</attachment>`;
      const mediaChars = media.reduce((sum, part) => sum + ('data' in part ? part.data.length : 0), 0);
      if (used.text + text.length > MAX_TEXT_CHARS || used.media + mediaChars > MAX_MEDIA_CHARS) {
        throw new Error(
          `the attachments are too large: with "${label}" they would total ${used.text + text.length} characters of text and ${used.media + mediaChars} of base64 media, and the total limit is ${MAX_TEXT_CHARS} characters of text and ${MAX_MEDIA_CHARS} of base64 media. Use Read.`,
        );
      }
      used.text += text.length;
      used.media += mediaChars;
      attached.push({ type: 'text', text }, ...media);
    } catch (error) {
      signal.throwIfAborted();
      // In a language written without spaces, the text after `@name` can exceed the file name limit.
      if (hasErrorCode(error, 'ENAMETOOLONG')) continue;
      attached.push({ type: 'text', text: `\n\n[@${label} was not attached: ${getErrorMessage(error)}]` });
    }
  }
  return attached.length > 0 ? [...parts, ...attached] : content;
}

function findMentions(text: string): Map<string, Mention> {
  const mentions = new Map<string, Mention>();
  for (const [, quoted, quotedLines = '', bare = ''] of text.matchAll(MENTION)) {
    const label = quoted ? quoted + quotedLines : bare.replace(/[.,;:!?)\]'`]+$/, '');
    const [, path, first, last = first] = /^(.+?)(?:#L(\d+)(?:-L?(\d+))?)?$/.exec(label) ?? [];
    if (!path) continue;
    const offset = Math.max(1, Math.min(Number(first ?? 1), Number(last ?? 1)));
    const limit = first === undefined ? undefined : Math.max(offset, Number(first), Number(last)) - offset + 1;
    if (mentions.set(label, { path, range: { offset, limit } }).size >= MAX_MENTIONS) break;
  }
  return mentions;
}

async function viewMention(
  workspace: Workspace,
  { path, range }: Mention,
  scope: ToolScope,
): Promise<MessageContent | undefined> {
  const target = await resolveWorkspacePath(workspace, path);
  const stats = await statIfPresent(target);
  if (!stats) return undefined;
  if (stats.isDirectory()) return listFiles(workspace, { pattern: '**', path: target }, scope);
  if (!createReadFilter(workspace, scope)(target)) throw new Error(`a deny rule for Read matches ${path}.`);
  if (resolvesToSecret(path, target))
    throw new Error(`${path} may contain keys or passwords. Use Read, which requires an approval.`);
  return (await viewFile(target, range, scope.signal)).content;
}
