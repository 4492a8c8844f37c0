// A fixture is one text file that holds a whole history, with the expected result under each line of its Markdown:
//
//   What the fixture shows, in a sentence.
//   === commit
//   --- src/a.ts                     a file; without lines below, it gets code of its own
//   --- README.md
//   Read `src/a.ts`.
//   ^^ certain src/a.ts moved lib/a.ts
//   Never use `src/a.ts`.
//   ^^ likely src/a.ts moved lib/a.ts (negated)
//   === commit
//   --- src/a.ts -> lib/a.ts         a move
//   --- src/b.ts -> nothing          a removal
//   --- bin => src/bin               a symlink
//   --- vendor/lib => submodule
//
// A line with no mark must be quiet. `{{filler}}` stands for enough prose to make a document a long one.
// `=== commit each month, 30 times`, or each week, makes that many commits, in which `{{count}}` is the number of each.
import { execFileSync } from 'node:child_process';
import { codeOf } from './references';
import { GitRepo } from './repo';

const SECONDS = { week: 7 * 24 * 60 * 60, month: 30 * 24 * 60 * 60 };
const FILLER = 'The shop takes an order and sends a bill. '.repeat(40);

/** The history, as a stream for `git fast-import`, and the marks of each file's last version. */
export function parseFixture(text) {
  const [title, ...sections] = text.split(/^=== commit/m);
  const commits = sections.flatMap((section) => {
    const [, span, times] = /^ each (week|month), (\d+) times/.exec(section) ?? [];
    return Array.from({ length: Number(times ?? 1) }, (_, index) => ({
      changes: section.replaceAll('{{count}}', String(index + 1)),
      secondsLater: SECONDS[span] ?? 60,
    }));
  });
  let time = 1_770_000_000 - 60;
  const marks = new Map();
  const data = (content) => `data ${Buffer.byteLength(content)}\n${content}\n`;
  const changeOf = (entry) => {
    const [header, ...lines] = entry.replace(/\n$/, '').split('\n');
    const [, path, arrow, other] = /^(.*?)(?: (->|=>) (.*))?$/.exec(header);
    if (arrow === '->') return other === 'nothing' ? `D ${path}\n` : `R ${path} ${other}\n`;
    if (other === 'submodule') return `M 160000 ${'1'.repeat(40)} ${path}\n`;
    if (arrow) return `M 120000 inline ${path}\n${data(other)}`;
    const kept = [];
    marks.set(path, []);
    for (const line of lines)
      if (line.startsWith('^^ ')) marks.get(path).push(`${path}:${kept.length} ${line.slice(3)}`);
      else kept.push(line.replace('{{filler}}', FILLER));
    const content = lines.length === 0 ? codeOf(path.replace(/\W/g, '_')) : `${kept.join('\n')}\n`;
    return `M 100644 inline ${path}\n${data(content)}`;
  };
  const stream = commits.map(({ changes, secondsLater }) => {
    time += secondsLater;
    const header = `commit refs/heads/main\ncommitter T <t@example.com> ${time} +0000\n`;
    return header + data('Change') + changes.split(/^--- /m).slice(1).map(changeOf).join('');
  });
  return { title: title.trim(), stream: stream.join(''), expected: [...marks.values()].flat().sort() };
}

/** One git process builds the whole history, which is what keeps the fixtures quick. */
export function repoOfStream(stream) {
  const repo = new GitRepo();
  execFileSync('git', ['fast-import', '--quiet'], { cwd: repo.path, input: stream });
  repo.git('reset', '-q', '--hard');
  return repo;
}

/** A diagnostic as a fixture marks it. */
export function markOf({ path, line, confidence, text, status, successor, signals }) {
  const doubts = signals.length > 0 && `(${signals.join(', ')})`;
  return [`${path}:${line}`, confidence, text, status, successor, doubts].filter(Boolean).join(' ');
}
