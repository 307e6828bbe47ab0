// An oxlint plugin that checks the relative imports in each package's `src` against its `layers.json`.
import { readFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';

interface AstNode {
  range: [number, number];
  /** The module specifier of an import or a re-export. */
  source?: { value?: unknown } | null;
}

interface RuleContext {
  filename: string;
  report(diagnostic: { node: AstNode; message: string }): void;
}

const SOURCE_FILE_PATTERN = /^(.*\/packages\/[^/]+)\/src\/(.+)$/;

/**
 * Returns the index in `layers` of the longest entry that contains `path`, which is relative to `src`.
 * An undeclared file directly in `src` is in the top layer. A file in an undeclared directory has no layer.
 */
function findLayerIndex(layers: string[], path: string): number | undefined {
  const [layer] = layers
    .filter((entry) => path === entry || path.startsWith(`${entry}/`))
    .sort((a, b) => b.length - a.length);
  if (layer !== undefined) return layers.indexOf(layer);
  return path.includes('/') ? undefined : layers.length;
}

function createLayerVisitor(context: RuleContext): Record<string, (node: AstNode) => void> {
  const { filename } = context;
  const [, packageDirectory, sourcePath] = SOURCE_FILE_PATTERN.exec(filename) ?? [];
  if (!packageDirectory || !sourcePath) return {};
  const layers: string[] = JSON.parse(readFileSync(join(packageDirectory, 'layers.json'), 'utf8'));
  const sourceIndex = findLayerIndex(layers, sourcePath);
  if (sourceIndex === undefined) {
    const message = `Directory "${dirname(sourcePath)}" is not declared in the package's layers.json.`;
    return { Program: (node) => context.report({ node, message }) };
  }

  const checkImport = (node: AstNode): void => {
    const specifier = node.source?.value;
    if (typeof specifier !== 'string' || !specifier.startsWith('.')) return;
    const targetPath = relative(join(packageDirectory, 'src'), resolve(dirname(filename), specifier));
    if (targetPath === '../package.json') return;
    if (targetPath.startsWith('../')) {
      context.report({
        node,
        message: `"${specifier}" is outside the package's src. Import another package by its name.`,
      });
    } else if ((findLayerIndex(layers, targetPath) ?? -1) > sourceIndex) {
      const message = `Upward import: "${targetPath}" is in a higher layer than "${layers[sourceIndex]}" in layers.json.`;
      context.report({ node, message });
    }
  };
  return {
    ImportDeclaration: checkImport,
    ImportExpression: checkImport,
    TSImportType: checkImport,
    ExportNamedDeclaration: checkImport,
    ExportAllDeclaration: checkImport,
  };
}

export default { meta: { name: 'longhaul' }, rules: { layers: { create: createLayerVisitor } } };
