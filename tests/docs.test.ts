import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { operations } from '../shared/commands';
import { shortName } from '../shared/commands/operation';
import { creation, obsx, ROOT } from './helpers/cli';
import { GitRepo, NOW } from './helpers/repo';
import { sampleVault } from './helpers/sample';
import { patternOf, stepsOf } from './helpers/transcript';

const PAGES = [
  'README.md',
  'CHANGELOG.md',
  ...readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`),
].filter((path) => path.endsWith('.md'));
const read = (page) => readFileSync(join(ROOT, page), 'utf8');
const FENCE = /^ *```([\w-]*)\n([^]*?)^ *```$/gm;
const blocks = (page, language) =>
  [...read(page).matchAll(FENCE)].filter((match) => match[1] === language).map((match) => match[2]);
const prose = (page) => read(page).replace(FENCE, '');

/** The arguments of an `obsx` line, up to a comment, a pipe or a redirection. */
function argumentsOf(line) {
  const words = line.match(/(?:"[^"]*"|'[^']*'|\S)+/g).slice(1);
  const end = words.findIndex((word) => /^[#|>&;]/.test(word));
  return words.slice(0, end === -1 ? undefined : end).map((word) => word.replace(/^(["'])(.*)\1$/, '$2'));
}

/** What obsx says about each of these command lines that it does not accept. They run as dry runs, in an empty vault. */
async function mistakesIn(lines) {
  const vault = new GitRepo().configure({});
  const mistakes = [];
  for (const line of new Set(lines)) {
    // A vault or repo that is not on this machine would end the run before the other flags are looked at.
    const args = argumentsOf(line.replace(/ --(?:vault|repo)[ =](?:"[^"]*"|'[^']*'|\S+)/g, ''));
    // A server would take over this process's stdin.
    if (args[0] === 'mcp' || args[0] === 'lsp') continue;
    const { stdout, stderr } = await obsx(vault, [...args, '--json', '--dry-run']);
    const error = stdout.startsWith('{"ok":false') ? JSON.parse(stdout).error : null;
    // The branches and commits in an example are those of the reader's repo, and the reader has a terminal.
    if (error?.type === 'UsageError' && !/names no commit|needs a terminal/.test(error.message))
      mistakes.push(`${line}: ${error.message}`);
    if (stderr.includes('See obsx hook --help')) mistakes.push(`${line}: ${stderr}`);
  }
  return mistakes;
}

test.each([
  ['obsx adit', 'unknown command'],
  ['obsx creation adit', 'unknown command'],
  ['obsx audit --strcit', 'unknown option'],
  ['obsx audit --fail-on rotten --vault ~/notes', '--fail-on must be'],
  ['obsx creation freshness-audit --fail-on rotten --repo erp=../erp', '--fail-on must be'],
  ['obsx backlog add --title "No project"', '--project is required'],
  ['obsx creation backlog update ERP-1 --priority P9', '--priority must be'],
  ['obsx install emacs', 'is invalid'],
  ['obsx hook pre-write --agent nobody', 'is invalid'],
])('a wrong example is caught: %s', async (line, words) => {
  expect(await mistakesIn([line])).toEqual([expect.stringContaining(words)]);
});

test('the examples in the help are accepted, in the short and the long form', async () => {
  const lines = Object.values(operations).flatMap(({ name, examples }) =>
    examples.flatMap((example) => [`obsx ${shortName(name)} ${example}`, `obsx creation ${name} ${example}`]),
  );
  expect(await mistakesIn(lines)).toEqual([]);
});

function anchorsOf(page) {
  const slug = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-');
  return [...prose(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) => slug(heading));
}

describe.each(PAGES)('%s', (page) => {
  test('its links, and the source files that it names, exist', () => {
    const links = [
      ...prose(page)
        .replace(/`.*?`/g, '')
        .matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]+))?\)/g),
    ];
    const broken = links.filter(([, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      return !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor));
    });
    const files = prose(page).match(/(?<=`)(?:shared|cli|plugin|bench|build|tests)\/[\w./-]*(?=`)/g) ?? [];
    expect([
      ...broken.map(([link]) => link),
      ...files.filter((file) => !existsSync(join(ROOT, file))),
    ]).toEqual([]);
  });

  test('the commands in its code blocks are accepted', async () => {
    const lines =
      blocks(page, 'sh')
        .join('')
        .replaceAll('\\\n', '')
        .match(/(?<=^ *(?:npx )?)obsx .*/gm) ?? [];
    expect(await mistakesIn(lines)).toEqual([]);
  });

  test('the commands and flags in its sentences exist', async () => {
    const lines = prose(page).match(/(?<=`)obsx [a-z][^`\n]*(?=`)/g) ?? [];
    // A sentence may name a command without all that it needs, or with a placeholder such as `NOTE` or `…`.
    const isMadeUp = (mistake) => /unknown (?:option '--\w|command '[a-z-]+')/.test(mistake);
    expect((await mistakesIn(lines)).filter(isMadeUp)).toEqual([]);
  });

  const transcripts = blocks(page, 'console').map(stepsOf);
  if (transcripts.length === 0) return;
  test.each(transcripts.map((steps) => [steps]))(
    'transcript %# is what the sample vault gives',
    async (steps) => {
      const vault = sampleVault();
      for (const [command, ...lines] of steps) {
        const { stdout, stderr } = await obsx(vault, ['--now', NOW, ...argumentsOf(command)]);
        expect((stdout + stderr).trimEnd()).toMatch(patternOf(lines));
      }
    },
  );
});

test('the finding and the broken reference in the manual are those of the sample vault', async () => {
  const { data } = await creation(sampleVault(), 'freshness-audit');
  const [, finding, broken] = blocks('docs/json.md', 'json').map((block) => JSON.parse(block));
  expect(data.stale.find(({ id }) => id === finding.id)).toMatchObject({ ...finding, broken: [broken] });
});

test('the manual stays within 20,000 words', () => {
  expect(
    PAGES.filter((page) => page !== 'CHANGELOG.md')
      .map(read)
      .join('\n')
      .match(/\S+/g).length,
  ).toBeLessThanOrEqual(20_000);
});
