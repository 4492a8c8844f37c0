import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { operations } from '../shared/commands';
import { flagOf } from '../shared/commands/operation';
import { settingsSchema } from '../shared/vault/settings';
import { creation, obsx, ROOT } from './helpers/cli';
import { Folder, NOW } from './helpers/repo';
import { sampleVault } from './helpers/sample';

const PAGES = ['README.md', ...readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`)].filter((path) =>
  path.endsWith('.md'),
);
const read = (page) => readFileSync(join(ROOT, page), 'utf8');
const FENCE = /^ *```(\w*)\n([^]*?)^ *```$/gm;
const blocks = (page, language) =>
  [...read(page).matchAll(FENCE)].filter((match) => match[1] === language).map((match) => match[2]);
const prose = (page) => read(page).replace(FENCE, '');

/** The arguments of an `obsx` line, up to a comment, a pipe or a redirection. */
function argumentsOf(line) {
  const words = line.match(/(?:"[^"]*"|'[^']*'|\S)+/g).slice(1);
  const end = words.findIndex((word) => /^[#|>&;]/.test(word));
  return words.slice(0, end === -1 ? undefined : end).map((word) => word.replace(/^(["'])(.*)\1$/, '$2'));
}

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

  test('its commands and flags are real', async () => {
    const lines =
      blocks(page, 'sh')
        .join('')
        .replaceAll('\\\n', '')
        .match(/^ *obsx (?!mcp).*/gm) ?? [];
    const mistakes = [];
    for (const line of lines) {
      // With no vault to be found, a command is parsed and goes no further.
      const { stdout } = await obsx(new Folder(), ['--json', '--dry-run', ...argumentsOf(line)]);
      if (stdout.includes('"UsageError"')) mistakes.push(`${line}: ${stdout}`);
    }
    expect(mistakes).toEqual([]);
  });

  // In a transcript, `…` stands for any text.
  const transcripts = blocks(page, 'console').map((block) => block.split(/^\$ /m).slice(1));
  if (transcripts.length === 0) return;
  test.each(transcripts.map((steps) => [steps]))(
    'transcript %# is what the sample vault gives',
    async (steps) => {
      const vault = sampleVault();
      for (const [command, ...lines] of steps.map((step) => step.trimEnd().split('\n'))) {
        const { stdout, stderr } = await obsx(vault, ['--now', NOW, ...argumentsOf(command)]);
        const parts = lines
          .join('\n')
          .split(/\n?…\n?/)
          .map((part) => part.replace(/[^\w\s]/g, '\\$&'));
        expect((stdout + stderr).trimEnd()).toMatch(new RegExp(`^${parts.join('[^]*')}$`));
      }
    },
  );
});

test('every command, flag and setting is in the manual', () => {
  const manual = PAGES.map(read).join('\n');
  const names = Object.values(operations).flatMap(({ name, input, argument }) => [
    name,
    ...Object.keys(input.shape)
      .filter((key) => key !== argument?.key)
      .map(flagOf),
  ]);
  const settings = Object.keys(settingsSchema.shape)
    .filter((key) => key !== '$schema')
    .map((key) => `\`${key}\``);
  expect([...names, ...settings].filter((name) => !manual.includes(name))).toEqual([]);
});

test('the finding in the manual is one of the sample vault', async () => {
  const { data } = await creation(sampleVault(), 'freshness-audit');
  expect(data.stale).toContainEqual(JSON.parse(blocks('docs/commands.md', 'json')[0]));
});
