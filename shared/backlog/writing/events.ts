import * as z from 'zod/mini';
import { messageOf } from '../../base/errors';
import { isInside } from '../../base/globs';
import { plainText } from '../../base/text';
import type { Workspace } from '../../engine/workspace';
import { readPointer } from '../../document/notes/session';
import type { Change, Vault } from '../../vault/vault';
import { deviceOf, newId } from './ids';

export const EVENTS_FOLDER = '.obsx/events';

/** A full log is continued in a new file, which keeps every write small. */
const MAX_LOG_LENGTH = 512 * 1024;

const eventSchema = z.object({
  event_id: z.string(),
  ts: z.string(),
  event_type: z.string(),
  session_id: z.nullish(z.string()),
  payload: z.unknown(),
});

export type LoggedEvent = z.infer<typeof eventSchema>;

export interface NewEvent {
  readonly type:
    | 'session.start'
    | 'checkpoint.created'
    | 'checkpoint.emergency'
    | 'session.end'
    | 'backlog.upserted'
    | 'note.verified';
  /** Without this, the event belongs to the newest open session. */
  readonly sessionId?: string;
  readonly payload: Readonly<Record<string, unknown>>;
}

export interface BadLine {
  readonly path: string;
  readonly line: number | null;
  readonly message: string;
}

/** One file of this device's log, as it was read. */
export interface Log {
  readonly path: string;
  readonly part: number;
  readonly before: string | null;
}

/**
 * Opens the first file of this device's log that has room, and leaves a full or damaged one as it is. The log is
 * written last in a plan. So a command that opens it first is planned again if anyone else wrote in the meantime.
 */
export async function openLog(workspace: Workspace, now: Date, from = 1): Promise<Log> {
  const { vault } = workspace;
  const stem = `${EVENTS_FOLDER}/${now.toISOString().slice(0, 7)}-${deviceOf(workspace)}`;
  for (let part = from; ; part++) {
    const path = `${stem}${part > 1 ? `_${String(part).padStart(3, '0')}` : ''}.jsonl`;
    if ((await vault.modified(path)) === null) return { path, part, before: null };
    const before = await vault.read(path).catch(() => null);
    if (before?.endsWith('\n') && before.length < MAX_LOG_LENGTH && !before.includes('\uFFFD'))
      return { path, part, before };
  }
}

/** The changes that append events to this device's log. They must go last in a plan. */
export async function planEvents(
  workspace: Workspace,
  now: Date,
  events: readonly NewEvent[],
  opened?: Log,
): Promise<Change[]> {
  if (events.length === 0) return [];
  const [active = null] = await readPointer(workspace.vault);
  const ts = now.toISOString();
  const changes: Change[] = [];
  let log = opened ?? (await openLog(workspace, now));
  let after = log.before ?? '';
  for (const { type, sessionId = active, payload } of events) {
    if (after.length >= MAX_LOG_LENGTH) {
      changes.push({ path: log.path, before: log.before, after });
      log = await openLog(workspace, now, log.part + 1);
      after = log.before ?? '';
    }
    const id = newId(workspace, 'evt', [ts, log.path, after.length]);
    after += `${JSON.stringify({ event_id: id, ts, event_type: type, session_id: sessionId, payload })}\n`;
  }
  return [...changes, { path: log.path, before: log.before, after }];
}

/** The paths of the logs of all devices. */
export async function listEventLogs(vault: Vault): Promise<string[]> {
  const files = await vault.list((folder) => isInside(EVENTS_FOLDER, folder));
  return files.filter((file) => isInside(file, EVENTS_FOLDER) && file.endsWith('.jsonl')).sort();
}

/** Reads the events of all devices, oldest first. A line that cannot be read is reported, and the rest are read. */
export async function readEvents(vault: Vault): Promise<{ events: LoggedEvent[]; badLines: BadLine[] }> {
  const events: LoggedEvent[] = [];
  const badLines: BadLine[] = [];
  for (const path of await listEventLogs(vault)) {
    const text = await vault
      .read(path)
      .catch((error: unknown) => void badLines.push({ path, line: null, message: messageOf(error) }));
    for (const [index, line] of plainText(text ?? '')
      .split('\n')
      .entries()) {
      try {
        if (line.trim() !== '') events.push(eventSchema.parse(JSON.parse(line)));
      } catch {
        badLines.push({ path, line: index + 1, message: 'not a whole event' });
      }
    }
  }
  // A sync tool's conflict copy of a log repeats its events.
  const once = new Map(events.map((event) => [event.event_id, event]));
  return { events: [...once.values()].sort((a, b) => Date.parse(a.ts) - Date.parse(b.ts)), badLines };
}
