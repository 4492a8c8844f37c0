import type { Workspace } from '../../engine/workspace';
import { plural, shortSha, someOf } from '../../base/text';
import { listProperty, property } from '../../document/notes/note';
import { readSectionList } from '../../document/notes/sections';
import type { Session } from '../../document/notes/session';
import { progressSince } from '../sessions/heads';
import { fixedGroup, listGroup } from './budget';
import type { Group } from './budget';
import type { Stop } from './last-stop';
import type { PackInputs } from './pack-inputs';
import { inert, label } from './pack-lines';
import type { Assessment } from '../audit/assessment';

const HEADING = '## Last session';
const MAX_COMMITS = 5;

/** A generated id says nothing by itself, so an item is given with its title. */
function itemName(id: string, assessments: readonly Assessment[]): string {
  const title = assessments.find(({ note }) => note.id === id)?.note.title ?? id;
  return title === id ? inert(id, 100) : `${inert(id, 100)} "${inert(title, 90).replaceAll('"', "'")}"`;
}

function summaryOf(session: Session, { sessions: all, assessments }: PackInputs): string {
  const item = property(session.note, 'backlog_item');
  const closed = listProperty(session.note, 'closed_items');
  const unfinished = all.filter((other) => other.isOpen && other !== session).map(({ id }) => id);
  return [
    `Session ${inert(session.id, 40)} ${session.isOpen ? 'is unfinished' : 'has ended'}.`,
    item !== null && !closed.includes(item) && `It worked on ${itemName(item, assessments)}.`,
    closed.length > 0 &&
      `It closed ${someOf(
        closed.map((id) => itemName(id, assessments)),
        5,
      )}.`,
    unfinished.length > 0 &&
      `Unfinished: ${someOf(
        unfinished.map((id) => inert(id, 100)),
        2,
      )}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

const reported = (time: number, text: string): string =>
  `- ${label('agent_reported_unverified', time)} ${text}`;

function stopLines(stop: Stop): string[] {
  const { time, next, blockers } = stop.earlier ?? stop;
  return [
    reported(stop.time, `Its ${stop.kind}: "${inert(stop.summary, 500)}"`),
    ...(next
      ? [reported(time, `Next${stop.earlier ? ', from an earlier session' : ''}: "${inert(next, 300)}"`)]
      : []),
    ...(blockers ? [reported(time, `Blockers: "${inert(blockers, 300)}"`)] : []),
  ];
}

/** Tells what the last session said and did, and what has been committed since. */
export async function lastSessionGroups(workspace: Workspace, inputs: PackInputs): Promise<Group[]> {
  const { stop, sessions } = inputs;
  const session = stop?.session ?? sessions[0];
  if (!session) return [];
  const { note } = session;
  if (note.damage)
    return [
      fixedGroup('', HEADING, '', `${inert(note.path)} cannot be read: ${inert(note.damage.message)}.`),
    ];

  const time = stop?.time ?? session.startedAt;
  const said = stop ? stopLines(stop) : [reported(time, 'It left no checkpoint or report.')];
  const ownCommits =
    stop?.kind === 'report' ? readSectionList((stop.earlier ?? stop).session.note.text, 'Commits') : [];
  const heads = stop?.heads ?? listProperty(note, 'heads_at_start');
  const { progress } = await progressSince(workspace, session.repos, heads, time);
  const laterCommits = progress.flatMap(({ commits }) => commits);
  return [
    ...listGroup(
      ['', HEADING, '', summaryOf(session, inputs)],
      said,
      said.length,
      (line) => line,
      'obsx status',
    ),
    ...listGroup(
      ['', stop?.earlier ? 'The commits of that earlier session:' : 'Its commits:'],
      ownCommits,
      MAX_COMMITS,
      (line) => `- "${inert(line, 140)}"`,
      'git log',
    ),
    ...listGroup(
      ['', `${plural(laterCommits.length, 'commit')} since:`],
      laterCommits,
      MAX_COMMITS,
      ({ repo, sha, subject }) => `- ${inert(repo, 40)} ${shortSha(sha)} "${inert(subject, 90)}"`,
      'git log',
    ),
  ];
}
