import { getOrAdd } from '../base/collections';
import type { FileChange } from '../git/diffs';
import type { Commit } from '../git/history';
import { subjectOf } from '../git/messages';
import type { Repo } from '../git/repo';
import type { Note } from '../notes/note';
import type { Closing, Connection } from '../rules/tie';
import { isMarkdown } from '../base/paths';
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

const DOCUMENTATION =
  /(?:^|\/)(?:docs?|examples?|samples?|demos?)\/|\.(?:txt|rst|adoc)$|(?:^|[./])example\b/i;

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
    const [subjects, filesOf, isInSession] = await Promise.all([
      Subjects.read(repo),
      readCommitFiles(context, repo, commits, notes.map(histories.of)),
      readSessionTest(context, repo, notes),
    ]);
    return new Connections(repo, histories, naming, subjects, filesOf, isInSession);
  }

  namedCode(note: Note): NamedCode {
    return getOrAdd(this.namedCodeByNote, note, () => new NamedCode(note));
  }

  between(note: Note, commit: Commit): Connection {
    const history = this.histories.of(note);
    const { places, hasIdInSubject } = this.naming.namedBy(commit);
    const namedIn = bestPlace([...history.ids].map((id) => places.get(id)));
    const namesParent = parentIds(note).some((id) => places.get(id) === 'subject');
    const named = this.namedCode(note);
    const { notes, code } = this.filesOf(commit);
    // A repo's first commit brings in whatever there was, done or not.
    const isClosing = history.closings.has(commit.sha) && commit.parents.length > 0;
    return {
      subject: subjectOf(commit.message),
      namedIn,
      isForOtherItems: hasIdInSubject && namedIn === null && !namesParent,
      filesItem: history.firstCommit?.commit.sha === commit.sha && !history.firstCommit.wasDone,
      // The merge of a parent's branch brings in the work of every part, so it is not the commit of any one.
      closing: isClosing
        ? {
            namesParent: namesParent && commit.parents.length === 1,
            notesChanged: notes.length,
            otherFiles: this.kindOf(code),
          }
        : null,
      isInSession: this.isInSession(note, commit),
      changesNamed: code.map(({ path }) => path).filter((path) => named.includes(path)),
      titleWords: this.subjects.likeness(note, commit).words,
    };
  }

  private kindOf(code: readonly FileChange[]): Closing['otherFiles'] {
    // Where the vault is the whole repo, other Markdown may be a daily note that the same backup took.
    if (this.repo.roles.vaultFolder === '' && isAllMarkdown(code)) return 'markdown';
    return code.every(({ path }) => isMarkdown(path) || DOCUMENTATION.test(path))
      ? 'documentation'
      : 'program';
  }
}
