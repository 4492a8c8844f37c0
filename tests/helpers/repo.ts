import { execFileSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

/** The clock of every test that does not set its own. */
export const NOW = '2026-03-16T12:00:00Z';

export const daysAgo = (days) =>
  new Date(Date.parse(NOW) - days * 86_400_000).toISOString().replace('.000', '');

/** A folder that is removed when the test ends. */
export function scratch() {
  const path = realpathSync(mkdtempSync(join(tmpdir(), 'obsx-')));
  onTestFinished(() => rmSync(path, { recursive: true, force: true }));
  return path;
}

/** A note's text. Values are written as given, unquoted; a list becomes quoted block items. */
export function note(fields, body = '') {
  const line = ([key, value]) =>
    Array.isArray(value)
      ? `${key}:\n${value.map((item) => `  - ${JSON.stringify(item)}\n`).join('')}`
      : `${key}: ${value}\n`;
  return `---\n${Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .map(line)
    .join('')}---\n${body}`;
}

export class Folder {
  constructor(path = scratch()) {
    this.path = path;
    mkdirSync(path, { recursive: true });
  }

  at(path) {
    return join(this.path, path);
  }

  /** Null deletes a file or a folder. */
  write(files) {
    for (const [path, content] of Object.entries(files)) {
      if (content === null) {
        rmSync(this.at(path), { recursive: true });
        continue;
      }
      mkdirSync(dirname(this.at(path)), { recursive: true });
      writeFileSync(this.at(path), content);
    }
    return this;
  }

  read(path) {
    return readFileSync(this.at(path), 'utf8');
  }

  has(path) {
    return existsSync(this.at(path));
  }

  configure(settings) {
    return this.write({ '.obsx/config.json': JSON.stringify(settings) });
  }
}

/** A real repo. Its commits are a minute apart, starting five days before NOW, unless `from` says otherwise. */
export class GitRepo extends Folder {
  clock = Date.parse(daysAgo(5));

  constructor(path = join(scratch(), 'erp')) {
    super(path);
    if (!this.has('.git')) this.git('init', '-q', '-b', 'main');
  }

  /** Sets the time of the next git command. */
  from(time) {
    this.clock = Date.parse(time);
    return this;
  }

  git(...args) {
    const time = new Date(this.clock).toISOString();
    this.clock += 60_000;
    const who = { NAME: 'Test', EMAIL: 'test@example.com', DATE: time };
    const env = Object.fromEntries(
      ['AUTHOR', 'COMMITTER'].flatMap((role) =>
        Object.entries(who).map(([key, value]) => [`GIT_${role}_${key}`, value]),
      ),
    );
    return execFileSync('git', args, {
      cwd: this.path,
      env: { ...process.env, ...env },
      encoding: 'utf8',
      stdio: 'pipe',
    }).trim();
  }

  get head() {
    return this.git('rev-parse', 'HEAD');
  }

  /** Writes the files, commits everything, and returns the SHA. */
  commit(message, files = {}) {
    this.write(files);
    this.git('add', '-A');
    this.git('commit', '-q', '--allow-empty', '-m', message);
    return this.head;
  }

  clone(...flags) {
    const path = join(scratch(), 'erp');
    this.git('clone', '-q', ...flags, `file://${this.path}`, path);
    return new GitRepo(path).from(new Date(this.clock).toISOString());
  }

  get isClean() {
    return this.git('status', '--porcelain') === '';
  }
}

/** A vault beside its repo `erp`, which has one commit. */
export function project(files = { 'src/app.ts': 'export const app = 1;\n' }) {
  const root = scratch();
  const repo = new GitRepo(join(root, 'erp'));
  const first = repo.commit('Start', files);
  const vault = new Folder(join(root, 'vault')).configure({ repos: { erp: '../erp' } });
  return { repo, vault, first };
}
