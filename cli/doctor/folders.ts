import { posix } from 'node:path';
import type { Assessment } from '../../shared/backlog/audit/assessment';
import { groupBy } from '../../shared/base/collections';
import { plural } from '../../shared/base/text';
import { backlogFolderOf } from '../../shared/document/notes/note';
import type { Placement } from '../../shared/engine/placement';
import { lacksItsRepo } from '../../shared/repo/git/obstacle';
import type { Result } from './result';

/** A project's folder under `Backlog/` stands for all that is below it, and elsewhere a folder at the vault's root does. */
function folderOf(path: string): string {
  const depth = backlogFolderOf(path) === null ? 1 : 2;
  return `${posix.dirname(path).split('/').slice(0, depth).join('/')}/`;
}

function repoOf({ repo, by }: Placement): string {
  if (!repo) return 'no repo';
  return by === 'default' ? `${repo.name}, by default` : repo.name;
}

/** For each folder of notes, the repos that they are held against. */
export function checkFolders(assessments: readonly Assessment[]): Result[] {
  const live = assessments.filter(({ finding }) => finding.state !== 'deprecated');
  return [...groupBy(live, ({ note }) => folderOf(note.path))].map(([folder, notes]) => {
    const repos = [...groupBy(notes, ({ facts }) => repoOf(facts.placement))].map(
      ([repo, { length }]) => `${repo} (${plural(length, 'note')})`,
    );
    const lost = notes.find(({ obstacles }) => obstacles.some(lacksItsRepo));
    const obstacle = lost?.obstacles.find(lacksItsRepo);
    return {
      status: obstacle ? 'warning' : 'ok',
      message: `${folder} is about ${repos.join('; ')}`,
      remedy: lost && obstacle ? `${lost.note.path}: ${obstacle.message}. ${obstacle.hint}` : null,
    };
  });
}
