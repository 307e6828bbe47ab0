import { importCommonJs } from '@longhaul/core/internal';
import type pg from 'pg';

/** Loads `pg` on first use, so that a program without PostgreSQL never loads it. */
export async function loadDriver(): Promise<typeof pg> {
  return (await importCommonJs('@longhaul/durable', 'pg', () => import('pg'), import.meta.url)).default;
}
