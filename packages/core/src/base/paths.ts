import { sep } from 'node:path';

/** Whether `path` is `directory` or lies below it. Both are absolute and normalised. */
export function isPathInside(path: string, directory: string): boolean {
  return path === directory || path.startsWith(appendSeparator(directory));
}

export function appendSeparator(directory: string): string {
  return directory.endsWith(sep) ? directory : directory + sep;
}
