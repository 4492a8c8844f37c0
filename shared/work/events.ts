import * as z from 'zod/mini';
import { messageOf } from '../base/errors';
import { isInside } from '../base/globs';
import { plainText } from '../base/text';
import type { Workspace } from '../freshness/workspace';
import { readPointer } from '../notes/session';
import type { Change, Vault } from '../vault/vault';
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
  /** Default: the newest open session. */
  readonly sessionId?: string;
  readonly payload: Readonly<Record<string, unknown>>;
}

export interface BadLine {
  readonly path: string;
  readonly line: number | null;
  readonly message: string;
}

async function currentLog(workspace: Workspace, now: Date): Promise<{ path: string; before: string | null }> {
  const stem = `${EVENTS_FOLDER}/${now.toISOString().slice(0, 7)}-${deviceOf(workspace)}`;
  for (let part = 1; ; part++) {
    const path = `${stem}${part > 1 ? `_${part}` : ''}.jsonl`;
    const before = await workspace.vault.read(path);
    if (before === null || before.length < MAX_LOG_LENGTH) return { path, before };
  }
}

/** The change that appends events to this device's log; it goes last in a plan. */
export async function planEvents(
  workspace: Workspace,
  now: Date,
  events: readonly NewEvent[],
): Promise<Change[]> {
  if (events.length === 0) return [];
  const { path, before } = await currentLog(workspace, now);
  const [active = null] = await readPointer(workspace.vault);
  const ts = now.toISOString();
  const lines = events.map(({ type, sessionId = active, payload }, index) => {
    const id = newId(workspace, 'evt', [ts, path, before?.length, index]);
    return `${JSON.stringify({ event_id: id, ts, event_type: type, session_id: sessionId, payload })}\n`;
  });
  // A line that was cut off must not swallow the next.
  const kept = !before || before.endsWith('\n') ? (before ?? '') : `${before}\n`;
  return [{ path, before, after: kept + lines.join('') }];
}

/** Oldest first. A line that cannot be read is reported, and the rest are read. */
export async function readEvents(vault: Vault): Promise<{ events: LoggedEvent[]; badLines: BadLine[] }> {
  const files = await vault.list((folder) => isInside(EVENTS_FOLDER, folder));
  const events: LoggedEvent[] = [];
  const badLines: BadLine[] = [];
  for (const path of files
    .filter((file) => isInside(file, EVENTS_FOLDER) && file.endsWith('.jsonl'))
    .sort()) {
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
