import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { openProject } from '../cli/open-project';
import { checkFiles } from '../shared/engine/check-files';
import { watchGit } from './helpers/fake-git';
import { GitRepo } from './helpers/repo';

const GUIDE = 'Start in `src/app.ts`, which calls `loadOrders` and `saveOrders`.\n';
const CODE = 'export function loadOrders() {}\nexport function saveOrders() {}\n';

function open() {
  const repo = new GitRepo();
  repo.commit('Start', { 'AGENTS.md': GUIDE, 'src/app.ts': CODE, 'src/other.ts': 'export const a = 1;\n' });
  let outdated = 0;
  const place = { cwd: repo.path, env: { OBSX_NO_CACHE: '1' } };
  const project = openProject(repo.path, {}, place, { onOutdated: () => outdated++ });
  const broken = async (text?) =>
    (await project.check(repo.at('AGENTS.md'), text)).broken.map((one) => `${one.text} ${one.status}`);
  return { repo, project, broken, outdatedCount: () => outdated };
}

describe('a project follows', () => {
  test('a commit, unasked', async () => {
    const { repo, project, broken, outdatedCount } = open();
    expect(await broken()).toEqual([]);
    repo.commit('Move', { 'src/app.ts': null, 'src/main.ts': CODE });
    project.poll();
    expect(outdatedCount()).toBe(1);
    expect(await broken()).toEqual(['src/app.ts moved']);
    repo.git('checkout', '-q', 'HEAD~');
    expect(await broken()).toEqual([]);
  });

  test('code that is saved again and again', async () => {
    const { repo, project, broken } = open();
    await broken();
    const save = (text) => {
      repo.write({ 'src/app.ts': text });
      project.apply({ kind: 'saved', file: repo.at('src/app.ts') });
      return broken();
    };
    expect(await save('export function loadOrders() {}\n')).toEqual(['saveOrders gone']);
    expect(await save('export function saveOrders() {}\n\n')).toEqual(['loadOrders gone']);
    expect(await save(CODE)).toEqual([]);
  });

  test('a lock file that is saved again and again, though it is no code', async () => {
    const { repo, project } = open();
    const manifest = '[dependencies]\nwhisk = "1"\n';
    repo.commit('Depend', { 'AGENTS.md': 'We use `whisk`.\n', 'Cargo.toml': manifest, 'Cargo.lock': '' });
    repo.commit('Drop', { 'Cargo.toml': '[dependencies]\n' });
    const signalsWith = async (name) => {
      repo.write({ 'Cargo.lock': `[[package]]\nname = "${name}"\n` });
      project.apply({ kind: 'saved', file: repo.at('Cargo.lock') });
      return (await project.check(repo.at('AGENTS.md'))).broken[0].signals;
    };
    expect(await signalsWith('ladle')).not.toContain('code-has-word');
    expect(await signalsWith('whisk')).toContain('code-has-word');
  });

  test('a folder that goes, a saved document, and the settings', async () => {
    const { repo, project, broken } = open();
    await broken();
    repo.write({ src: null, 'AGENTS.md': 'See `src/app.ts` and `src/other.ts`.\n' });
    project.apply({ kind: 'moved', file: repo.at('src') }, { kind: 'saved', file: repo.at('AGENTS.md') });
    expect(await broken()).toEqual(['src/app.ts gone', 'src/other.ts gone']);
    repo.write({ '.obsx/config.json': '{' });
    await expect(broken()).rejects.toMatchObject({ type: 'SettingsError' });
    repo.configure({ keep: ['src/app.ts'] });
    expect(await broken()).toEqual(['src/other.ts gone']);
  });

  test('an edit that nobody reported, once it is asked to look', async () => {
    const { repo, project, broken } = open();
    await broken();
    const repos = () => project.use(async (workspace) => workspace.repos);
    const before = await repos();
    project.apply({ kind: 'work-tree' });
    expect(await repos()).toBe(before);
    repo.write({ 'src/app.ts': 'export function loadOrders() {}\n' });
    project.apply({ kind: 'work-tree' });
    expect(await broken()).toEqual(['saveOrders gone']);
  });
});

test('an edited text starts no git, whether or not it is saved', async () => {
  const git = watchGit();
  const { repo, project, broken } = open();
  repo.commit('Remove', { 'src/app.ts': 'export function loadOrders() {}\n' });
  repo.write({ 'AGENTS.md': `${GUIDE}\nA first edit.\n` });
  expect(await broken(`${GUIDE}\nIt has \`firstName\`.\n`)).toEqual(['saveOrders gone']);
  git.takeQuestions();
  for (const name of ['secondName', 'thirdName']) {
    const text = `Then \`${name}\`, in \`src/other.ts\`.\n\n${GUIDE}`;
    expect(await broken(text)).toEqual(['saveOrders gone']);
    repo.write({ 'AGENTS.md': text });
    project.apply({ kind: 'saved', file: repo.at('AGENTS.md') });
  }
  expect(await broken('Only `loadOrders`.\n')).toEqual([]);
  expect(git.takeQuestions()).toEqual([]);
});

test('no git starts for a typed name, however many came before it', async () => {
  const git = watchGit();
  const { repo, project, broken } = open();
  for (let step = 0; step < 12; step++) repo.commit('Change', { 'src/other.ts': `let step${step};\n` });
  await project.prepareForTyping(repo.at('AGENTS.md'), GUIDE);
  git.takeQuestions();
  expect(await broken(`${GUIDE}\nIt has \`firstName\`, \`secondName\` and \`thirdName\`.\n`)).toEqual([]);
  expect(git.takeQuestions()).toEqual([]);
});

test('a draft gets the result of a check afresh, whichever drafts came before it', async () => {
  const { repo, project } = open();
  repo.commit('Remove', { 'src/app.ts': null });
  const piece = fc.constantFrom(
    ...[GUIDE, 'src/app.ts', '`saveOrders`', '[it](src/app.ts)', '[a]: src/app.ts', 'Never use '],
    ...['\n', '\n\n', '\n\n', '\r\n', '> ', '- ', '- [x] ', '    ', '`', '~~', '|a|\n|-|\n|', '\n---\n'],
    ...['\n```\n', '\n```log\n', '\n## Examples\n', '<!-- obsx-ignore -->\n'],
  );
  const file = repo.at('AGENTS.md');
  const pieces = [GUIDE];
  for (const [added, place] of fc.sample(fc.tuple(piece, fc.nat()), 60)) {
    pieces.splice(place % (pieces.length + 1), pieces.length > 15 ? 1 : 0, added);
    const text = pieces.join('');
    const draft = await project.check(file, text);
    expect(draft).toEqual(await project.check(file, text, { isDraft: false }));
  }
});

test('history is not walked again when the repos are read again and found as they were', async () => {
  const git = watchGit();
  const { repo, project, broken } = open();
  repo.commit('Remove', { 'src/app.ts': null });
  const first = await broken();
  git.takeQuestions();
  project.apply({ kind: 'notes' }, { kind: 'repos' });
  expect(await broken()).toEqual(first);
  expect(git.takeQuestions().filter((question) => /rev-list|diff-tree/.test(question))).toEqual([]);
});

test('cancelled work ends its git, and the next work is not harmed', async () => {
  const git = watchGit();
  const { project, broken } = open();
  await project.use((workspace) => workspace.repos.require().refs());
  const question = git.takeQuestions().at(-1);
  git.breakOn(question, 'exec sleep 60');
  project.apply({ kind: 'repos' });
  await expect(project.use(checkFiles, AbortSignal.timeout(300))).rejects.toThrow(/abort/i);
  git.breakOn('', '');
  expect(await broken()).toEqual([]);
});
