import { Events } from 'obsidian-test-mocks/obsidian';
import { fsAsync, link } from './link.mjs';

export class TFile {
  constructor(path, stat) {
    this.stat = stat;
    this.moveTo(path);
  }
  moveTo(path) {
    this.path = path;
    this.name = path.split('/').at(-1);
    this.extension = this.name.split('.').at(-1);
    this.basename = this.name.slice(0, -this.extension.length - 1);
  }
}

/** As in Obsidian, all calls wait in one queue, and paths are in NFC whatever their form on disk. */
export class FileSystemAdapter {
  /** Every path that was read, for tests of what a refresh costs. */
  reads = [];
  /** The most calls that have waited at once. An editor's save would have waited behind them. */
  longestQueue = 0;
  /** The spelling on disk of each indexed path that is not in NFC there. */
  spellings = new Map();
  waiting = 0;
  last = Promise.resolve();

  constructor(base) {
    this.base = base;
  }
  queue(work) {
    this.longestQueue = Math.max(this.longestQueue, ++this.waiting);
    const result = this.last.then(work).finally(() => this.waiting--);
    this.last = result.catch(() => {});
    return result;
  }
  call(method, path, ...args) {
    return this.queue(() => fsAsync(method, this.getFullPath(path), ...args));
  }
  /** The path as the vault was opened, which may lead through a symlink. */
  getBasePath() {
    return this.base;
  }
  getFullPath(path) {
    return `${this.base}/${this.spellings.get(path) ?? path}`;
  }
  exists(path) {
    return this.call('existsSync', path);
  }
  async stat(path) {
    const stat = await this.call('statSync', path, { throwIfNoEntry: false });
    return stat
      ? { type: stat.kind, ctime: stat.ctimeMs, mtime: stat.mtimeMs, size: stat.size, inode: stat.ino }
      : null;
  }
  /** Rejects when one entry is a link that leads nowhere. */
  async list(folder) {
    const prefix = folder === '/' ? '' : `${folder}/`;
    const listed = { files: [], folders: [] };
    for (const name of await this.call('readdirSync', folder)) {
      const { kind } = await this.call('statSync', prefix + name);
      listed[kind === 'folder' ? 'folders' : 'files'].push((prefix + name).normalize());
    }
    return listed;
  }
  read(path) {
    this.reads.push(path);
    return this.call('readFileSync', path, 'utf8');
  }
  async readBinary(path) {
    this.reads.push(path);
    return new Uint8Array(await this.call('readFileSync', path)).buffer;
  }
  write(path, text) {
    return this.call('writeFileSync', path, text);
  }
  process(path, edit, { mtime } = {}) {
    const fullPath = this.getFullPath(path);
    return this.queue(async () => {
      const text = edit(await fsAsync('readFileSync', fullPath, 'utf8'));
      await fsAsync('writeFileSync', fullPath, text);
      if (mtime) await fsAsync('utimesSync', fullPath, mtime / 1000, mtime / 1000);
      return text;
    });
  }
  async mkdir(path) {
    await this.call('mkdirSync', path, { recursive: true });
  }
  remove(path) {
    return this.call('unlinkSync', path);
  }
}

/** A real folder. As in Obsidian, dot files are not indexed, and `read` drops a byte order mark. */
export class Vault extends Events {
  configDir = '.obsidian';
  files = new Map();
  /** What the watcher reports during a rename is held back, so that the rename is one event. */
  renaming = null;
  beforeWrite = null;

  constructor(base) {
    super();
    this.adapter = new FileSystemAdapter(base);
    link.on('entries', async ({ entries }) => {
      if (this.renaming) await this.renaming;
      this.followRenames(entries);
      for (const { path, stat } of entries) {
        if (path !== path.normalize()) this.adapter.spellings.set(path.normalize(), path);
        this.reconcile(path.normalize(), stat);
      }
    });
  }
  /** A file that went and one that came are the same if their inode is. */
  followRenames(entries) {
    for (const { path } of entries.filter(({ stat }) => !stat)) {
      const file = this.files.get(path);
      const isSame = (other) =>
        other.stat && other.stat.inode === file?.stat.inode && !this.files.has(other.path);
      const renamed = entries.find(isSame);
      if (renamed) this.move(file, renamed.path);
    }
  }
  move(file, path) {
    const oldPath = file.path;
    this.files.delete(oldPath);
    file.moveTo(path);
    this.files.set(path, file);
    this.trigger('rename', file, oldPath);
  }
  filesAt(path) {
    const file = this.files.get(path);
    return file ? [file] : [...this.files.values()].filter((inner) => inner.path.startsWith(`${path}/`));
  }
  reconcile(path, stat) {
    const file = this.files.get(path);
    if (!stat) {
      for (const gone of this.filesAt(path)) {
        this.files.delete(gone.path);
        this.trigger('delete', gone);
      }
    } else if (!file) {
      this.files.set(path, new TFile(path, stat));
      this.trigger('create', this.files.get(path));
    } else if (file.stat.mtime !== stat.mtime || file.stat.size !== stat.size) {
      file.stat = stat;
      this.trigger('modify', file);
    }
  }
  /** Renames a file or a folder. Each file keeps its `TFile`, and gets a `rename` event. */
  async rename(from, to) {
    this.renaming = this.adapter.call('renameSync', from, this.adapter.getFullPath(to)).then(() => {
      if (!this.files.has(from)) this.trigger('rename', { path: to }, from);
      for (const file of this.filesAt(from)) this.move(file, to + file.path.slice(from.length));
      this.renaming = null;
    });
    await this.renaming;
  }
  async written(path) {
    this.reconcile(path, await this.adapter.stat(path));
  }
  getFileByPath(path) {
    return this.files.get(path) ?? null;
  }
  async read(file) {
    return (await this.adapter.call('readFileSync', file.path, 'utf8')).replace(/^\uFEFF/, '');
  }
  async create(path, text) {
    if (await this.adapter.exists(path)) throw new Error('File already exists.');
    await this.adapter.write(path, text);
    if (!/(^|\/)\./.test(path)) await this.written(path);
    return this.getFileByPath(path);
  }
  async modify(file, text) {
    await this.adapter.write(file.path, text);
    await this.written(file.path);
  }
  async process(file, edit, options) {
    await this.beforeWrite;
    const text = await this.adapter.process(file.path, edit, options);
    await this.written(file.path);
    return text;
  }
  async delete(file) {
    await this.adapter.remove(file.path);
    await this.written(file.path);
  }
}
