import { isDeepStrictEqual } from 'node:util';
import { createAgent, defineTool } from 'longhaul';
import { startModelServer } from 'longhaul/testing';
import { BEHAVIOURS, type Call, FIXTURES, type Fixture } from './fixtures.ts';

export interface Evidence {
  type: string;
  model: string;
  delivered: Record<keyof typeof BEHAVIOURS, boolean>;
  relaxations: string[];
  strictness: 'strict' | 'lenient' | 'legacy' | undefined;
}

/** Runs every fixture through an agent, and derives each model's stamp from the calls that reached the tool. */
export async function collectEvidence(): Promise<Evidence[]> {
  const rows: Evidence[] = [];
  for (const fixture of FIXTURES) {
    for (const model of fixture.models) {
      const delivered = {
        parallel: await checkDelivery(fixture, model, BEHAVIOURS.parallel),
        shaped: await checkDelivery(fixture, model, BEHAVIOURS.shaped),
        empty: await checkDelivery(fixture, model, BEHAVIOURS.empty),
      };
      const { type, relaxations } = fixture;
      const fullStrictness = relaxations.length > 0 ? 'lenient' : 'strict';
      const strictness = delivered.shaped
        ? delivered.parallel && delivered.empty
          ? fullStrictness
          : 'legacy'
        : undefined;
      rows.push({ type, model, delivered, relaxations, strictness });
    }
  }
  return rows;
}

async function checkDelivery(fixture: Fixture, model: string, calls: Call[]): Promise<boolean> {
  const server = await startModelServer({
    script: ({ toolResults }) => (toolResults.length > 0 ? 'Done' : fixture.createReply(calls)),
  });
  const received: unknown[] = [];
  const search = defineTool({
    name: 'search',
    description: 'Search',
    parameters: { type: 'object' },
    kind: 'readonly',
    execute: async (input) => String(received.push(input)),
  });
  try {
    const provider = { ...server.config(fixture.type === 'anthropic' ? 'anthropic' : 'chat'), type: fixture.type };
    const { status } = await createAgent({ provider, model, tools: [search] }).run('Search.');
    return (
      status === 'succeeded' &&
      isDeepStrictEqual(
        received,
        calls.map(({ input }) => input),
      )
    );
  } finally {
    await server.close();
  }
}

/** Returns `page` with its evidence table rendered from `rows`. */
export function replaceEvidenceTable(page: string, rows: Evidence[]): string {
  const lines = rows.map(({ type, model, delivered, relaxations, strictness }) => {
    const marks = [delivered.parallel, delivered.shaped, delivered.empty].map((works) => (works ? 'yes' : 'no'));
    const cells = [
      `\`${type}\``,
      `\`${model}\``,
      ...marks,
      relaxations.join('; ') || 'none',
      strictness ?? 'none',
      'synthetic',
    ];
    return `| ${cells.join(' | ')} |\n`;
  });
  const header =
    '| Type | Model | Parallel calls | Schema-shaped arguments | Empty arguments | Relaxations | Stamp | Evidence |\n';
  return page.replace(/^\| Type \| Model \|.*\n(?:\|.*\n)*/m, () => `${header}${'|---'.repeat(8)}|\n${lines.join('')}`);
}
