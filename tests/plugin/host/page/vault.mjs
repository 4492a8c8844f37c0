import { Events } from 'obsidian-test-mocks/obsidian';
import { fsAsync, link } from './link.mjs';

export class TFile {
  constructor(path, stat) {
    this.path = path;
    this.stat = stat;
    this.name = path.split('/').at(-1);
    this.extension = this.name.split('.').at(-1);
    this.basename = this.name.slice(0, -this.extension.length - 1);
  }
}

export class FileSystemAdapter {
  /** Every path that was read, for tests of what a refresh costs. */
  reads = [];

  constructor(base) {
    this.base = base;
  }
  getBasePath() {
    return this.base;
  }
  getFullPath(path) {
    return `${this.base}/${path}`;
  }
  exists(path) {
    return fsAsync('existsSync', this.getFullPath(path));
  }
  async stat(path) {
    const stat = await fsAsync('statSync', this.getFullPath(path), { throwIfNoEntry: false });
    return stat ? { type: stat.kind, ctime: stat.ctimeMs, mtime: stat.mtimeMs, size: stat.size } : null;
  }
  async list(folder) {
    const entries = await fsAsync('readdirSync', this.getFullPath(folder), { withFileTypes: true });
    const prefix = folder === '/' ? '' : `${folder}/`;
    const listed = { files: [], folders: [] };
    for (const entry of entries) {
      const path = prefix + entry.name;
      const kind = entry.kind === 'link' ? (await this.stat(path))?.type : entry.kind;
      listed[kind === 'folder' ? 'folders' : 'files'].push(path);
    }
    return listed;
  }
  read(path) {
    this.reads.push(path);
    return fsAsync('readFileSync', this.getFullPath(path), 'utf8');
  }
  async readBinary(path) {
    this.reads.push(path);
    return new Uint8Array(await fsAsync('readFileSync', this.getFullPath(path))).buffer;
  }
  write(path, text) {
    return fsAsync('writeFileSync', this.getFullPath(path), text);
  }
  async process(path, edit) {
    const text = edit(await this.read(path));
    await this.write(path, text);
    return text;
  }
  async mkdir(path) {
    await fsAsync('mkdirSync', this.getFullPath(path), { recursive: true });
  }
}

/** A real folder. As in Obsidian, dot files are not indexed, and `read` drops a byte order mark. */
export class Vault extends Events {
  configDir = '.obsidian';
  files = new Map();

  constructor(base) {
    super();
    this.adapter = new FileSystemAdapter(base);
    link.on('entries', ({ entries }) => entries.forEach(({ path, stat }) => this.reconcile(path, stat)));
  }
  reconcile(path, stat) {
    const file = this.files.get(path);
    if (!stat) {
      if (this.files.delete(path)) this.trigger('delete', file);
    } else if (!file) {
      this.files.set(path, new TFile(path, stat));
      this.trigger('create', this.files.get(path));
    } else if (file.stat.mtime !== stat.mtime || file.stat.size !== stat.size) {
      file.stat = stat;
      this.trigger('modify', file);
    }
  }
  async written(path) {
    this.reconcile(path, await this.adapter.stat(path));
  }
  getFileByPath(path) {
    return this.files.get(path) ?? null;
  }
  async read(file) {
    return (await fsAsync('readFileSync', this.adapter.getFullPath(file.path), 'utf8')).replace(
      /^\uFEFF/,
      '',
    );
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
  async process(file, edit) {
    const text = await this.adapter.process(file.path, edit);
    await this.written(file.path);
    return text;
  }
}
