import { isAbsolute, resolve } from 'node:path';
import { getOrAdd, unique } from '../../base/collections';
import { pathWithin, realPath, statOf } from '../../base/paths';
import { oneLine } from '../../base/text';
import { isDocumentPath } from '../../document/genre/paths';
import type { Row } from '../../review/rows';
import { checkedRepo } from '../discover';
import type { Workspace } from '../workspace';
import type { Place } from './hints';
import type { Watcher } from './states';
import { readTexts } from './texts';
import type { CheckedText } from './texts';

/** The documents that a row's path may mean. The queue gives paths from the repo's root, or else from the vault's. */
function filesAt(workspace: Workspace, path: string): string[] {
  const { vault, host, repos } = workspace;
  const roots = [checkedRepo(workspace)?.root ?? [], vault.root].flat();
  const allowed = [...roots, ...repos.known.map(({ root }) => root)];
  const listed = path.includes('\0') || path.length > 1000 ? [] : [...roots, host.cwd ?? vault.root];
  return unique(
    listed
      .map((base) => resolve(base, isAbsolute(path) ? path : path.replaceAll('\\', '/')))
      .filter((file) => isDocumentPath(file) && statOf(file)?.isFile())
      .map((file) =>
        allowed.some((root) => pathWithin(root, realPath(file)) !== null) ? realPath(file) : file,
      )
      .filter((file) => allowed.some((root) => pathWithin(root, file) !== null)),
  );
}

/** Finds the blocks that a reader's rows name. */
export class BlockFinder {
  private readonly byFile = new Map<string, CheckedText>();
  private readonly byId = new Map<string, Place>();
  private readonly files = new Map<string, string[]>();

  private constructor(private readonly workspace: Workspace) {}

  /** `paths` are those of the command, among which a row that gives only an id is looked for. */
  static async open(
    workspace: Workspace,
    watcher: Watcher,
    rows: readonly Row[],
    paths: readonly string[] | undefined,
  ): Promise<BlockFinder> {
    const finder = new BlockFinder(workspace);
    const read = async (some: readonly string[] | undefined): Promise<void> => {
      for (const text of (await readTexts(workspace, watcher, { paths: some })).texts) finder.add(text);
    };
    const named = unique(rows.flatMap(({ path }) => (path === undefined ? [] : finder.filesAt(path))));
    if (named.length > 0) await read(named);
    if (rows.some(({ path, ids }) => path === undefined && ids.some((id) => !finder.byId.has(id))))
      await read(paths);
    return finder;
  }

  /** The blocks that a row names, or why it names none. */
  find(row: Row): Place[] | string {
    const { path, ids, line, endLine } = row;
    const texts =
      path === undefined ? null : this.filesAt(path).flatMap((file) => this.byFile.get(file) ?? []);
    if (texts?.length === 0)
      return `"${oneLine(path ?? '', 120)}" is no Markdown file of the repo or the vault that can be read; give the path that the queue shows`;
    const named: Place[] = [];
    for (const id of ids) {
      const place = this.byId.get(id);
      if (!place || (texts && !texts.includes(place.text)))
        return `no block has the id "${oneLine(id, 40)}"; if it was edited, run obsx review for its new id${texts ? '' : ', and give "path" too'}`;
      named.push(place);
    }
    const [first] = named;
    if (first && (endLine === undefined || named.length > 1)) return unique(named);
    if (first && line !== undefined && first.text.outline.at(line) !== first.reviewed.block) {
      const { block } = first.reviewed;
      if ((endLine ?? 0) - line <= block.endLine - block.line) return named;
      return `the block ${ids[0]} has moved to line ${block.line}, so the run is unclear; list the id of each block`;
    }
    const text = first?.text ?? texts?.[0];
    if (!text) return 'it names no block; give "id", or "path" and "line"';
    const from = first?.reviewed.block.line ?? line ?? 0;
    const to = Math.max(from, endLine ?? from);
    const run = text.blocks.filter(({ block }) => block.endLine >= from && block.line <= to);
    if (run.length > 0) return run.map((reviewed) => ({ text, reviewed }));
    const next = text.blocks.find(({ block }) => block.line > from) ?? text.blocks.at(-1);
    return `line ${from} is in no block${next ? `; the nearest starts on line ${next.block.line}` : ''}`;
  }

  private filesAt(path: string): string[] {
    return getOrAdd(this.files, path, () => filesAt(this.workspace, path));
  }

  private add(text: CheckedText): void {
    if (this.byFile.has(text.file)) return;
    this.byFile.set(text.file, text);
    for (const reviewed of text.blocks)
      this.byId.set(text.outline.idOf(reviewed.block, text.path), { text, reviewed });
  }
}
