import { isByConvention } from '../conventions';

const DOCUMENT = /\.(?:md|mdc|mdx|markdown)$|(?:^|\/)\.(?:cursor|windsurf|cline|roo)rules$/i;
const FRONT_PAGE = /(?:^|\/)(README|CONTRIBUTING)(?:[._-][\w-]+)?\.\w+$/i;
const VENDORED =
  /(?:^|\/)(?:node_modules|vendor|vendored|third[-_]?party[\w-]*|site-packages|\.obsidian|\.trash)\//i;
const FIXTURE =
  /(?:^|\/)(?:_*fixtures?_*|test[-_]?(?:data|files|fixtures?|vault)|__snapshots__|__tests__|golden|dummy)\//i;
/** Among a package's resources, a suite may be named after its runner, as `resources/doctests/` is. */
const AMONG_TESTS = /^(?!docs?\/)(?:.*\/)?(?:resources\/(?!latest)[\w-]*)?tests?\/.*\.md[xc]?$/i;
const TEMPLATE =
  /(?:^|\/)(?:[._]?|[\w-]+[-_])templates?\/|(?:^|[/._-])(?:template|tmpl)\.md$|(?:^|[/.])(?:example|sample)\.md$/i;
const PLAN =
  /(?:^|\/)[._]?(?:specs?|plans?|changes|tasks|todos?|issues|stories|backlog|beans|proposals|rfcs?|planning[\w-]*)\/|(?:^|[/_-])(?:tasks|plan|spec|todo|roadmap|proposal|prd)\.md$/i;

/** Whether `check` reads a file of this name. */
export function isDocumentPath(path: string): boolean {
  return DOCUMENT.test(path);
}

/** Whether agents are given this file as instructions, rules or a skill. */
export function isAgentFile(path: string): boolean {
  return isByConvention('instructions', path);
}

/** Whether people or agents read this file without being sent to it, as they do a README. */
export function isEntryPage(path: string): boolean {
  return FRONT_PAGE.test(path) || isAgentFile(path);
}

/** Whether a page is read where it lies, even in the folder of a site. Only a site can show MDX. */
export function isReadInRepo(path: string): boolean {
  return isEntryPage(path) && !path.endsWith('.mdx');
}

/** Whether it is a skill, a page of one, a command or an agent's role, which people copy from one project to the next. */
export function isReusablePrompt(path: string): boolean {
  if (/(?:^|\/)(?:skills\/[^/]+\/references|plugins\/[^/]+\/(?:agents|commands))\//.test(path)) return true;
  return isAgentFile(path) && /\/(?:(?:skills|commands|agents|prompts|workflows)\/|SKILL\.md$)/.test(path);
}

/** Whether a file is an agent's standing instructions, as opposed to a prompt that may be run in any project. */
export function isAgentGuide(path: string): boolean {
  return isAgentFile(path) && !isReusablePrompt(path);
}

/** Whether a file tells those who work on this repo, be they agents or people, how to do so. */
export function isForContributors(path: string): boolean {
  return isAgentGuide(path) || /^CONTRIBUTING/i.test(FRONT_PAGE.exec(path)?.[1] ?? '');
}

/** Why a file's path shows that it is not about this repo, or null. Among tests, only an entry page is meant to be read. */
export function whyNotOurs(path: string): 'vendored' | 'fixture' | 'template' | null {
  if (VENDORED.test(path) || isByConvention('vendored', path)) return 'vendored';
  if (FIXTURE.test(path) || (AMONG_TESTS.test(path) && !isEntryPage(path))) return 'fixture';
  return TEMPLATE.test(path) ? 'template' : null;
}

/** Whether a path leads into one of the small projects that show how the repo's product is used. */
export function isInExampleProject(path: string): boolean {
  return /(?:^|\/)(?:examples?|samples|demos)\/./.test(path);
}

/** Whether a file's place or name says that it describes work, so that it may name what is yet to be built. */
export function isPlanPath(path: string): boolean {
  return PLAN.test(path);
}
