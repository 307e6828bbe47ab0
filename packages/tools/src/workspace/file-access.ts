import { NoEffectError, type ToolAccess, type ToolScope } from '@longhaul/core';
import { isExcluded, resolveWorkspacePath, getDisplayPath, type Workspace } from './workspace.ts';

// Session logs are included, because they contain approvals and the content of approved reads.
const SECRET_NAME =
  /[/\\](?:\.env(?:[._-][^/\\]*)?|\.envrc|id_(?:rsa|dsa|ecdsa|ed25519)[^/\\]*|\.(?:netrc|npmrc|pypirc|pgpass|git-credentials)|credentials\.json)$|\.(?:env|pem|key|p8|p12|pfx|ppk|jks|keystore)$|[/\\]\.(?:ssh|aws|gnupg|kube|longhaul[/\\]sessions)[/\\]/i;
const NON_SECRET_SUFFIX = /\.(?:example|sample|template|dist|pub)$/i;
const GIT_INTERNALS = /[/\\]\.git(?:[/\\]|$)/i;

/** Whether an absolute path names a key or `.env` file. */
export function isSecretPath(path: string): boolean {
  return SECRET_NAME.test(path) && !NON_SECRET_SUFFIX.test(path);
}

/** Whether `requestedPath` or its real path `target` is a key or `.env` file. */
export function resolvesToSecret(requestedPath: string, target: string): boolean {
  return isSecretPath(target) || isSecretPath(`/${requestedPath}`);
}

/** Declares `path` as the call's subject. A rule may match it as an absolute or a relative path. */
export function getPathAccess(workspace: Workspace, path: string): ToolAccess {
  return { affectedPaths: [path], subjects: [[path, getDisplayPath(workspace, path)]] };
}

/**
 * Creates a predicate for paths that a call reads without naming them, as a search does. It rejects excluded paths and
 * those that a deny rule for `Read` or `toolName` matches.
 */
export function createReadFilter(workspace: Workspace, scope: ToolScope, toolName = 'Read'): (path: string) => boolean {
  return (path) => {
    const variants = [path, getDisplayPath(workspace, path)];
    return !isExcluded(workspace, path) && !scope.isDenied('Read', variants) && !scope.isDenied(toolName, variants);
  };
}

/** Throws if a deny rule for `Edit` matches `path`. Such a rule applies to every tool that changes files. */
function assertEditable(workspace: Workspace, path: string, scope: ToolScope): void {
  const displayPath = getDisplayPath(workspace, path);
  if (!scope.isDenied('Edit', [path, displayPath])) return;
  throw new NoEffectError(`A deny rule for Edit forbids changing ${displayPath}.`, { code: 'TOOL_PERMISSION_DENIED' });
}

/** Resolves `requestedPath`, and requires an approval for a secret file or for a change inside `.git`. */
export async function getFileAccess(
  workspace: Workspace,
  requestedPath: string,
  use: 'read' | 'change',
  scope: ToolScope,
): Promise<ToolAccess> {
  const path = await resolveWorkspacePath(workspace, requestedPath);
  if (use === 'change') assertEditable(workspace, path, scope);
  const access = getPathAccess(workspace, path);
  if (resolvesToSecret(requestedPath, path)) return { ...access, ask: `${path} may contain keys or passwords.` };
  // Git executes hooks and config entries, so write access to `.git` amounts to execute access.
  if (use === 'change' && GIT_INTERNALS.test(path)) return { ...access, ask: `${path} can make git run commands.` };
  return access;
}
