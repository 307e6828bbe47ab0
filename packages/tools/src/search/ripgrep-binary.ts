import { type AgentLogger, NoEffectError } from '@longhaul/core';
import { resolveInstalledFile } from '@longhaul/core/internal';

const PACKAGE_NAME = '@vscode/ripgrep';

let binaryPath: string | undefined;

/** Returns the path of the ripgrep binary. The package is not imported, because Turbopack fails on its binary. */
export function getRipgrepPath(logger: AgentLogger): string {
  const platformPackage = `${PACKAGE_NAME}-${process.platform}-${process.arch}`;
  const binary = `${platformPackage}/bin/${process.platform === 'win32' ? 'rg.exe' : 'rg'}`;
  binaryPath ??= resolveInstalledFile('@longhaul/tools', [PACKAGE_NAME, binary], import.meta.url);
  if (binaryPath) return binaryPath;
  const message =
    `Glob and Grep need the ripgrep binary of the package "${platformPackage}", which was not found. Run "npm install ` +
    `${PACKAGE_NAME}", with optional dependencies, on this platform. Deploy a bundle together with that node_modules directory.`;
  // The tool result reaches only the model, which cannot fix a deployment.
  logger.error(message);
  throw new NoEffectError(message, { code: 'CONFIG_INVALID' });
}
