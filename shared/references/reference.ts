import type { Span } from '../markdown/span';

export type ReferenceKind = 'path' | 'link' | 'anchor' | 'name' | 'command' | 'value';

/** Why a mention does not claim that the thing exists today. Such a mention is never reported as broken. */
export type Exemption = 'removal' | 'ban' | 'example' | 'log' | 'ticked' | 'foreign' | 'kept' | 'record';

/** A piece of a note's text that says that something exists in the repo. Its span is where `text` stands. */
export interface Reference extends Span {
  readonly kind: ReferenceKind;
  /** As it was typed. */
  readonly text: string;
  /** The path without its escapes, the name, or the script. For an anchor in the note itself, it is empty. */
  readonly target: string;
  /** A `tree` is a diagram of folders, in which the target also has the folders from the lines above. */
  readonly place: 'prose' | 'span' | 'fence' | 'tree' | 'frontmatter';
  /** For an entry of a diagram: its top line, which is a folder or else the project's name. */
  readonly treeTop?: string;
  readonly exemption?: Exemption;
  readonly isInOpenBox?: true;
  /** Its sentence asks for it to be made, or it is a command in an open box, so it need not exist yet. */
  readonly isPlanned?: true;
  /** It stands in a ticked box which says that this file was made. */
  readonly saysMade?: true;
  /** For an anchor: what follows the `#`. */
  readonly fragment?: string;
  /** For a value: the literal that it is about, and then the other literals of its sentence. */
  readonly literals?: readonly string[];
  /** For a command: the program, and whether it was told to `run` a script and sent to another folder. */
  readonly command?: { readonly program: string; readonly saysRun: boolean; readonly goesElsewhere: boolean };
}

export type BrokenStatus = 'gone' | 'moved' | 'changed' | 'missing';

export type BrokenCode =
  | 'cited_path_gone'
  | 'broken_link'
  | 'cited_name_gone'
  | 'cited_command_gone'
  | 'cited_value_changed'
  | 'ticked_path_missing';

/** A reference that is wrong, as every command reports it. */
export interface BrokenReference {
  /** The file that holds the reference. Its line and column start at 1. */
  readonly path: string;
  readonly line: number;
  readonly column: number;
  readonly kind: ReferenceKind;
  readonly text: string;
  readonly status: BrokenStatus;
  /** For `moved`: the text to put in the place of `text`. */
  readonly successor?: string;
  /** What it may have become, where history leaves a doubt. Nothing writes a guess unasked. */
  readonly guess?: string;
  /** The commit that broke it. Null for uncommitted changes, and for `missing`. */
  readonly removed_by: string | null;
  /** That commit's subject and time. */
  readonly removed_in?: { readonly subject: string; readonly date: string };
  readonly code: BrokenCode;
  /** The path in the repo that it meant, or of the file that had the name, the script or the heading. */
  readonly target: string;
  /** Where that path is now, for `moved`. */
  readonly moved_to?: string;
  readonly message: string;
  /** Someone has recorded, with `acknowledge`, that they know of it. */
  readonly acknowledged?: true;
}
