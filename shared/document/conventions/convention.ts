import type { Passage } from '../markdown/passage';
import type { Span } from '../markdown/span';
import type { SlugStyle } from './slugs';

/** Where one tool keeps its Markdown, as its own manual says. Each pattern is tested on a path from the repo's root. */
export interface Convention {
  /** What the tool gives an agent as instructions, rules or skills. */
  readonly instructions?: RegExp;
  /** What the tool installs, and is the same in every project. */
  readonly vendored?: RegExp;
  readonly changelog?: RegExp;
  readonly frozenManual?: RegExp;
  /** Where an agent saves the plans and notes of one conversation. It does not come back to mark them as done. */
  readonly scratch?: RegExp;
  /** The files that list the pages of a site. */
  readonly navigation?: RegExp;
  /** The settings of a site that lists the pages in its folder by itself. */
  readonly listsPages?: RegExp;
}

/** The signals by which a tool says that a link may work, though it leads to no file. */
export type LinkDoubt = 'never-held' | 'site-route' | 'placeholder' | 'new-sort';

// Every file and folder in the types below is an absolute path.

export interface Link {
  /** The page that it stands in. */
  readonly page: string;
  /** Its path as it was typed, without escapes. */
  readonly target: string;
  /** It is the `src` or `href` of a tag, which most tools hand to the browser as it is. */
  readonly isHtml: boolean;
}

/** A target that begins with `prefix` leads on from `folder`. With no prefix, the target is relative. */
export interface Start {
  readonly folder: string;
  readonly prefix: string;
}

/** How one tool finds what a link or an include leads to. */
export interface Resolver {
  /** In the order in which the tool tries them. */
  readonly startsOf: (link: Link) => Start[];
  /** The files that may be meant by the place that a target leads to, such as `a.md` for `a`. */
  readonly filesAt: (place: string) => string[];
  /** Where the tool serves a page, as a place from which a link leads on. Null for a file that it does not serve. */
  readonly addressOf?: (file: string) => string | null;
  /** A target may also be the end of a path, anywhere in the vault. */
  readonly findsByName?: boolean;
  /** Whether the site may serve a link from something other than the file that it seems to name, or used to. */
  readonly mayRoute?: (link: Link) => boolean;
  /** Why a link that leads to no file, and never did, may work all the same. */
  readonly doubtsAbout: (link: Link) => LinkDoubt[];
}

/** How one tool shows a page. */
export interface Renderer extends Resolver {
  /** The ways in which it makes an anchor of a heading, the usual one first. */
  readonly slugs: readonly [SlugStyle, ...SlugStyle[]];
  /** Its anchors are not known to the letter, so only their letters and digits are compared. */
  readonly hasLooseAnchors?: boolean;
  /** Code rewrites its pages as it is built, and may add anchors to any of them. */
  readonly runsPlugins?: boolean;
}

/** The settings of a site, as they stand in the repo. */
export interface SiteSettings {
  readonly folder: string;
  readonly text: string;
  readonly repoRoot: string;
  /** The files in a folder of the repo, at any depth. */
  readonly filesIn: (folder: string) => string[];
}

export interface Site {
  /** The folders of its pages. */
  readonly contents: readonly string[];
  /** The folders from which its includes start, if not from the page's own. */
  readonly includeRoots?: readonly string[];
  /** `slugs` has the address that each page gives itself in its frontmatter, if the tool has `slugKeys`. */
  readonly renderer: (slugs: ReadonlyMap<string, ReadonlyMap<string, string>>) => Renderer;
}

export interface SiteTool {
  /** Matches the path of its settings from the site's folder on. */
  readonly settingsFile: RegExp;
  /** Several such files of one site are parts of the same settings. */
  readonly hasSplitSettings?: boolean;
  /** The keys of frontmatter that change a page's address. */
  readonly slugKeys?: readonly string[];
  /** Null where the settings turn out to be for another tool. */
  readonly open: (settings: SiteSettings) => Site | null;
}

/** One way to put a file into a page. */
export interface Include {
  /** The tool that reads it. Without one, it works in any page. */
  readonly tool?: SiteTool;
  /** Each path, with the name of the part of that file that is wanted. */
  readonly find: (passage: Passage) => { readonly path: Span; readonly region?: Span }[];
  /** `roots` are the site's `includeRoots` or, where the site is not known, every folder above the page. */
  readonly startsOf: (link: Link, roots: readonly string[]) => Start[];
  readonly filesAt?: (place: string) => string[];
  /** Matches the mark at which a named part of a file starts. Its one group is the name. */
  readonly regionMark?: RegExp;
}
