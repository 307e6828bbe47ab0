// Renders the evidence table of docs/models.md: node --conditions=longhaul-source scripts/model-evidence/main.ts
import { readFile, writeFile } from 'node:fs/promises';
import { collectEvidence, replaceEvidenceTable } from './evidence.ts';

const page = new URL('../../docs/models.md', import.meta.url);
await writeFile(page, replaceEvidenceTable(await readFile(page, 'utf8'), await collectEvidence()));
