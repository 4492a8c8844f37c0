import type { Scope } from '../../vault/listing';
import type { Vault } from '../../vault/vault';
import { parseMoment } from './dates';
import { listProperty, property } from './note';
import type { Note } from './note';
import type { NoteStore } from './store';
import { canonical } from './vocabulary';

export const ACTIVE_PATH = 'sessions/_active.md';
const SESSION_NOTES: Scope = { include: ['sessions/*.md'], exclude: [ACTIVE_PATH] };

export interface Session {
  readonly id: string;
  readonly note: Note;
  readonly isOpen: boolean;
  /** Whether the Python obsidian-connector wrote it, and the guard has not yet changed it. */
  readonly isInherited: boolean;
  readonly startedAt: number;
  readonly repos: readonly string[];
}

export function timeProperty(note: Note, key: string): number | null {
  return parseMoment(property(note, key) ?? '')?.at ?? null;
}

export function isActiveStatus(status: string): boolean {
  return ['active', 'open', 'in_progress'].includes(canonical(status));
}

/** The Python tool leaves every session note `active`; only `_active.md` says which one is open. */
function toSession(note: Note, pointer: readonly string[]): Session {
  const id = note.fields.id ?? note.path.slice('sessions/'.length, -'.md'.length);
  const isInherited = !note.properties.has('written_by') && /^## Plan\s+## Completed/m.test(note.text);
  return {
    id,
    note,
    isOpen: isActiveStatus(note.fields.status ?? '') && (!isInherited || pointer.includes(id)),
    isInherited,
    startedAt: timeProperty(note, 'started_at') ?? 0,
    repos: listProperty(note, 'repos'),
  };
}

/** Reads the id of the open session from `_active.md`. After a merge there may be several. */
export async function readPointer(vault: Vault): Promise<string[]> {
  return (await vault.read(ACTIVE_PATH).catch(() => null))?.match(/\w[\w-]*/g) ?? [];
}

/** Reads the sessions, newest first. The open one that `_active.md` names comes first, even if a clock was wrong. */
export async function readSessions(vault: Vault, notes: NoteStore): Promise<Session[]> {
  const pointer = await readPointer(vault);
  const isSession = (note: Note): boolean =>
    canonical(property(note, 'type') ?? '') === 'agent_session' || /^sessions\/ses_/i.test(note.path);
  const isPointedAt = ({ id, isOpen }: Session): number => Number(isOpen && pointer.includes(id));
  return (await notes.all(SESSION_NOTES))
    .filter(isSession)
    .map((note) => toSession(note, pointer))
    .sort((a, b) => isPointedAt(b) - isPointedAt(a) || b.startedAt - a.startedAt);
}
