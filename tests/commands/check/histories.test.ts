import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { obsx } from '../../helpers/cli';
import { codeOf } from '../../helpers/references';
import { GitRepo, scratch } from '../../helpers/repo';

const THINGS = ['src/one.ts', 'src/two.ts', 'lib/three.ts', 'readFirst', 'readSecond', 'readThird'];
const isPath = (thing) => thing.includes('/');

const branch = fc.nat(2);
const thing = fc.constantFrom(...THINGS);
const step = fc.oneof(
  { weight: 3, arbitrary: fc.record({ branch, toggle: thing }) },
  { weight: 3, arbitrary: fc.record({ branch, mention: thing }) },
  fc.record({ branch, toggle: thing, mention: thing }),
  fc.record({ branch, reword: fc.constant(true) }),
  fc.record({ branch, moveNote: fc.constant(true) }),
  { weight: 2, arbitrary: fc.record({ branch, merge: branch }) },
);

const ancestorsOf = (commit) =>
  new Set([commit, ...commit.parents.flatMap((parent) => [...ancestorsOf(parent)])]);

function merged(ours, theirs) {
  const base = [...ancestorsOf(ours)]
    .filter((one) => ancestorsOf(theirs).has(one))
    .sort((a, b) => b.number - a.number)[0];
  const sideFor = (key) => (key(ours) === key(base) ? theirs : ours);
  return {
    ...ours,
    things: THINGS.filter((one) => sideFor(({ things }) => things.includes(one)).things.includes(one)),
    mentions: [...new Set([...ours.mentions, ...theirs.mentions])],
    notePath: sideFor(({ notePath }) => notePath).notePath,
    parents: [ours, theirs],
  };
}

/** Plays the steps on three branches, and then merges them all into the first. */
function play(steps) {
  const commits = [
    { number: 0, parents: [], things: THINGS.slice(1, 5), mentions: [], notePath: 'NOTES.md', title: 0 },
  ];
  const tips = [commits[0], commits[0], commits[0]];
  for (const { branch, toggle, mention, reword, moveNote, merge } of [
    ...steps,
    { branch: 0, merge: 1 },
    { branch: 0, merge: 2 },
  ]) {
    const [tip, number] = [tips[branch], commits.length];
    if (merge !== undefined && ancestorsOf(tip).has(tips[merge])) continue;
    const next = merge === undefined ? { ...tip, parents: [tip] } : merged(tip, tips[merge]);
    if (toggle) next.things = THINGS.filter((one) => tip.things.includes(one) !== (one === toggle));
    if (mention) next.mentions = [...new Set([...tip.mentions, mention])];
    if (reword) next.title = number;
    if (moveNote) next.notePath = `docs/notes-${number}.md`;
    commits.push((tips[branch] = { ...next, number }));
  }
  return { commits, head: tips[0] };
}

function filesOf({ things, mentions, notePath, title }) {
  const names = things.filter((one) => !isPath(one));
  const filler = Array.from({ length: 20 }, (_, n) => `This is sentence number ${n} of the notes.\n`).join(
    '',
  );
  return {
    ...Object.fromEntries(things.filter(isPath).map((path) => [path, codeOf(path.replace(/\W/g, ''))])),
    'src/names.ts': names.map((name) => `export function ${name}() {}\n`).join(''),
    [notePath]: `# Notes ${title}\n\n${filler}\n${mentions.map((one) => `See \`${one}\`.\n\n`).join('')}`,
  };
}

function build({ commits, head }) {
  const repo = new GitRepo();
  const data = (text) => `data ${text.length}\n${text}\n`;
  const stream = commits.map((commit) => {
    const parents = commit.parents.map(
      ({ number }, index) => `${index === 0 ? 'from' : 'merge'} :${number + 1}\n`,
    );
    const files = Object.entries(filesOf(commit)).map(
      ([path, text]) => `M 100644 inline ${path}\n${data(text)}`,
    );
    const header = `commit refs/heads/all\nmark :${commit.number + 1}\ncommitter T <t@example.com> ${1e9 + commit.number} +0000\n`;
    return `${header}${data(String(commit.number))}${parents.join('')}deleteall\n${files.join('')}`;
  });
  const input = `${stream.join('')}reset refs/heads/main\nfrom :${head.number + 1}\n`;
  execFileSync('git', ['fast-import', '--quiet', '--force'], { cwd: repo.path, input });
  repo.git('reset', '-q', '--hard');
  return repo;
}

/** The rule, as slowly and plainly as it can be put. */
function brokenByTheRule({ head }) {
  const history = [...ancestorsOf(head)].sort((a, b) => a.number - b.number);
  return head.mentions.filter((one) => {
    const seen = ancestorsOf(history.find(({ mentions }) => mentions.includes(one)));
    const removesIt = ({ parents, things }) =>
      parents.length > 0 && !things.includes(one) && parents.every((parent) => parent.things.includes(one));
    return !head.things.includes(one) && history.some((commit) => removesIt(commit) && !seen.has(commit));
  });
}

test('on any history of branches and merges, check finds what the rule says, with and without the cache', async () => {
  let brokenCount = 0;
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 6, maxLength: 16 }), async (steps) => {
      const history = play(steps);
      const repo = build(history);
      const cached = { XDG_CACHE_HOME: scratch() };
      const reports = [];
      for (const env of [{ OBSX_NO_CACHE: '1' }, cached, cached])
        reports.push((await obsx(repo, ['check', '--json'], { env })).data);
      const certain = reports[0].broken.filter(({ confidence }) => confidence === 'certain');
      expect(certain.map(({ text }) => text)).toEqual(brokenByTheRule(history));
      expect(reports.slice(1)).toEqual([reports[0], reports[0]]);
      brokenCount += reports[0].broken.length;
    }),
    { numRuns: Number(process.env.OBSX_PROPERTY_RUNS ?? 25) },
  );
  expect(brokenCount).toBeGreaterThan(5);
}, 3_600_000);
