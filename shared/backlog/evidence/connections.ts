import { getOrAdd } from '../../base/collections';
import type { FileChange } from '../../repo/git/diffs';
import type { Commit } from '../../repo/git/history';
import { subjectOf } from '../../repo/git/messages';
import type { Repo } from '../../repo/git/repo';
import type { Note } from '../../document/notes/note';
import type { Closing, Connection } from '../state/tie';
import { isMarkdown } from '../../base/paths';
import { isAllMarkdown, readCommitFiles } from './commit-work';
import type { CommitFiles } from './commit-work';
import type { VaultContext } from './context';
import { parentIds } from './item-ids';
import { NamedCode } from './named-code';
import { bestPlace, ItemNaming } from './naming';
import type { NoteHistories } from './note-history';
import { readSessionTest } from './sessions';
import type { SessionTest } from './sessions';
import { Subjects } from './subjects';
import { TermIndex } from './words';

/** A file that more than this share of the recent commits change is too busy to tie a commit by itself. */
const BUSY_SHARE = 0.05;
const RECENT_COMMITS = 500;
/** A commit that changes more files than this changes something of what nearly any note names. */
const SWEEPING_FILES = 30;

const DOCUMENTATION =
  /(?:^|\/)(?:docs?|examples?|samples?|demos?)\/|\.(?:txt|rst|adoc)$|(?:^|[./])example\b/i;

/** Whether a commit changes many files, of which fewer than a tenth are an item's. */
export function isSweeping(files: number, namedFiles: number): boolean {
  return files > SWEEPING_FILES && namedFiles * 10 < files;
}

/** The ids by which commits may name some notes, or the items that those are parts of. */
export function idsOfNotes(notes: readonly Note[], histories: NoteHistories): string[] {
  return notes.flatMap((note) => [...histories.of(note).ids, ...parentIds(note)]);
}

/** Tells how commits relate to items. The gate, the audit, `find-evidence` and the suggestions all ask here. */
export class Connections {
  private readonly namedCodeByNote = new Map<Note, NamedCode>();

  private constructor(
    private readonly repo: Repo,
    private readonly histories: NoteHistories,
    private readonly naming: ItemNaming,
    readonly subjects: Subjects,
    readonly filesOf: (commit: Commit) => CommitFiles,
    readonly isInSession: SessionTest,
    private readonly recentFiles: TermIndex<Commit>,
  ) {}

  /** Loads all that is needed for any pair of these notes and commits, in a fixed handful of git processes. */
  static async read(
    context: VaultContext,
    repo: Repo,
    notes: readonly Note[],
    commits: readonly Commit[],
    histories: NoteHistories,
    naming = new ItemNaming(idsOfNotes(notes, histories)),
  ): Promise<Connections> {
    const [subjects, isInSession] = await Promise.all([
      Subjects.read(repo),
      readSessionTest(context, repo, notes),
    ]);
    const recent = subjects.commits.slice(0, RECENT_COMMITS).filter(({ parents }) => parents.length === 1);
    const filesOf = await readCommitFiles(context, repo, [...commits, ...recent], notes.map(histories.of));
    const codeOf = (commit: Commit): string[] => filesOf(commit).code.map(({ path }) => path);
    const recentFiles = await new TermIndex<Commit>().add(recent, codeOf, context.pace);
    return new Connections(repo, histories, naming, subjects, filesOf, isInSession, recentFiles);
  }

  namedCode(note: Note): NamedCode {
    return getOrAdd(this.namedCodeByNote, note, () => new NamedCode(note));
  }

  between(note: Note, commit: Commit): Connection {
    const history = this.histories.of(note);
    const { places, hasIdInSubject } = this.naming.namedBy(commit);
    const namedIn = bestPlace([...history.ids].map((id) => places.get(id)));
    const namesParent = parentIds(note).some((id) => places.get(id) === 'subject');
    const { notes, code } = this.filesOf(commit);
    // A repo's first commit brings in whatever there was, done or not.
    const isClosing = history.closings.has(commit.sha) && commit.parents.length > 0;
    return {
      subject: subjectOf(commit.message),
      namedIn,
      isForOtherItems: hasIdInSubject && namedIn === null && !namesParent,
      filesItem:
        history.firstCommit?.commit.sha === commit.sha && (!history.firstCommit.wasDone || notes.length > 1),
      // The merge of a parent's branch brings in the work of every part, so it is not the commit of any one.
      closing: isClosing
        ? {
            namesParent: namesParent && commit.parents.length === 1,
            notesChanged: notes.length,
            resemblesItem: this.resembles(note, commit, code),
            otherFiles: this.kindOf(code),
          }
        : null,
      isInSession: this.isInSession(note, commit),
      changesNamed: this.tellingFiles(note, code),
      titleWords: this.subjects.likeness(note, commit).words,
    };
  }

  /** The changed files that the note names, without those that any commit might have changed. */
  private tellingFiles(note: Note, code: readonly FileChange[]): string[] {
    const named = this.namedCode(note);
    const paths = code.map(({ path }) => path).filter((path) => named.includes(path));
    if (isSweeping(code.length, paths.length)) return paths.filter((path) => named.lists(path));
    const isMostOfIt = paths.length * 2 > code.length;
    return paths.filter(
      (path) => isMostOfIt || named.lists(path) || this.recentFiles.isRare(path, BUSY_SHARE),
    );
  }

  private resembles(note: Note, commit: Commit, code: readonly FileChange[]): boolean {
    const title = this.subjects.titleWords(note);
    const shared = [...this.subjects.reader.read(subjectOf(commit.message)).keys()].filter((stem) =>
      title.has(stem),
    );
    if (shared.length < 2) return false;
    const named = code.filter(({ path }) => !isMarkdown(path) && this.namedCode(note).includes(path));
    return named.length > 0 && !isSweeping(code.length, named.length);
  }

  private kindOf(code: readonly FileChange[]): Closing['otherFiles'] {
    // Where the vault is the whole repo, other Markdown may be a daily note that the same backup took.
    if (this.repo.roles.vaultFolder === '' && isAllMarkdown(code)) return 'markdown';
    return code.every(({ path }) => isMarkdown(path) || DOCUMENTATION.test(path))
      ? 'documentation'
      : 'program';
  }
}
