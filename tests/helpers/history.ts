import { built, creation } from './cli';
import { daysAgo, Folder, GitRepo, note, NOW } from './repo';

let edits = 0;

/** A change to the code that is like no other. */
export const code = () => ({ 'src/app.ts': `export const app = 'edit ${++edits}';\n` });

/** The file of an open item that has been idle for a month. */
export const item = (id, fields = {}, body = '') => ({
  [`Backlog/${id}.md`]: note(
    { id, title: `About ${id}`, status: 'ready', updated: daysAgo(30), ...fields },
    body,
  ),
});

/** A repo that is its own vault. */
export function repoWithBacklog(files = {}) {
  const repo = new GitRepo();
  repo.commit('Start', { ...code(), ...files });
  return repo;
}

/** The commit that find-evidence would write, by id. */
export async function evidence(place, ...args) {
  const { found } = (await creation(place, 'find-evidence', ...args)).data;
  return Object.fromEntries(found.map(({ id, source_commit: sha }) => [id, sha]));
}

/** What triage says, by id. */
export async function verdicts(place, ...args) {
  const { data } = await creation(place, 'triage', ...args);
  return Object.fromEntries(data.verdicts.map((one) => [one.id, one]));
}

export async function gitProcesses(place, ...args) {
  const folder = new Folder();
  await built(place, ['--now', NOW, 'creation', ...args], { env: { GIT_TRACE: folder.at('trace') } });
  return folder.read('trace').match(/built-in: git/g).length;
}
