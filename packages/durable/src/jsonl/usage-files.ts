import { closeSync, fstatSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { isSdkError } from '@longhaul/core';
import type { UsageQuery, UsageRow } from '../ports/usage-store.ts';
import { UsageTable } from '../stores/usage-table.ts';
import { createDirectory, FILE_MODE, getQueuePath, ignoreMissingFile, syncData, syncEntries } from './files.ts';
import { readLogUsage } from './line-links.ts';
import { decodeChecksummedJson, encodeLine, NEWLINE, type UsageRecord } from './line.ts';
import { listSessionIds, mapSessionIds } from './listing.ts';
import { inspectLog, readLineAt } from './log-reader.ts';

/** The name of the ledger file, which has one line for each deleted log that had usage, and contains no session id. */
const LEDGER_NAME = 'deleted-usage';

/** Sums the totals in each log, and those of the deleted logs. */
export async function readUsageFiles(directory: string, query: UsageQuery): Promise<UsageRow[]> {
  // The logs are read before the ledger. A deletion writes the ledger before it removes the log, so a concurrently
  // deleted log is found in at least one of the two reads.
  const stored = await mapSessionIds(listSessionIds(directory, false), (sessionId) =>
    readSessionUsage(directory, sessionId),
  );
  // An interrupted deletion leaves both a log and its ledger entry. The log has the complete totals; without a log, its
  // latest ledger entry does.
  const records = new Map([...readLedger(directory), ...stored].map(({ id, rows }) => [id, rows]));
  const table = new UsageTable();
  for (const rows of records.values()) table.addRows(rows);
  return table.selectRows(query);
}

/** Copies a log's totals to the ledger, durably. Call it under the session lock, before the log is removed. */
export async function retainUsage(directory: string, sessionId: string): Promise<void> {
  const record = await readSessionUsage(directory, sessionId);
  if (!record) return;
  const path = getQueuePath(directory, LEDGER_NAME);
  await createDirectory(dirname(path));
  const fd = openSync(path, 'a', FILE_MODE);
  try {
    if (fstatSync(fd).size === 0) await syncEntries(dirname(path));
    // The leading newline ends a line that a crash has torn.
    writeFileSync(fd, Buffer.concat([Buffer.of(NEWLINE), encodeLine(JSON.stringify(record))]));
    await syncData(fd);
  } finally {
    closeSync(fd);
  }
}

/**
 * Reads one log's usage, and skips a damaged log so that it cannot prevent a usage report or its own deletion. Listings
 * show the damage.
 */
async function readSessionUsage(directory: string, sessionId: string): Promise<UsageRecord | undefined> {
  try {
    return await inspectLog(
      directory,
      sessionId,
      ({ last, end }, file) => last && readLogUsage(last, (sequence) => readLineAt(file, end, sequence)),
    );
  } catch (error) {
    if (isSdkError(error, 'SESSION_JSONL_CORRUPT_LOG') || isSdkError(error, 'DURABLE_FORMAT_UNSUPPORTED'))
      return undefined;
    throw error;
  }
}

function* readLedger(directory: string): Generator<UsageRecord> {
  const bytes = ignoreMissingFile(() => readFileSync(getQueuePath(directory, LEDGER_NAME))) ?? Buffer.alloc(0);
  for (let start = 0, end = bytes.indexOf(NEWLINE); end >= 0; start = end + 1, end = bytes.indexOf(NEWLINE, start)) {
    const record = end > start && decodeChecksummedJson<UsageRecord>(bytes, start, end);
    if (record) yield record;
  }
}
