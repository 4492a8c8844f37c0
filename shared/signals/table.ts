/**
 * How much a signal weighs. `proof` hides a reference by itself. One `doubt` makes it `likely`, and two hide it. A
 * `caution` makes it `likely` and never hides it, unless it stands beside one of the signals that it names.
 */
export interface Signal {
  readonly weight: 'proof' | 'doubt' | 'caution';
  readonly meaning: string;
  readonly hidesBeside?: readonly string[];
}

const proof = (meaning: string): Signal => ({ weight: 'proof', meaning });
const doubt = (meaning: string): Signal => ({ weight: 'doubt', meaning });
const caution = (meaning: string, ...hidesBeside: string[]): Signal => ({
  weight: 'caution',
  meaning,
  hidesBeside,
});

const OF_DOCUMENT = {
  excluded: proof('The setting "exclude" matches the file'),
  generated: proof('The setting "generated" matches the file'),
  'listed-record': proof('The setting "records" matches the file'),
  vendored: proof('The file came from another project'),
  fixture: proof('The file is test data'),
  template: proof('The file is a template'),
  closed: proof('The note is done, dropped or superseded'),
  archive: proof('The file is in an archive'),
  changelog: proof('The file is a changelog, release notes or a post of a blog'),
  'frozen-manual': proof("The file is part of an earlier release's manual"),
  'finished-spec': proof('The tasks of its spec are ticked'),
  'agent-scratch': proof('An agent saved the file as the plan of one conversation'),
  'record-name': doubt("A word in the file's name, folder or title suggests a log or a report"),
  dated: doubt('The file has a date in its name, or is a report with a date'),
  'plan-name': doubt("A word in the file's name, folder or title suggests a plan or a review"),
  'plan-sections': doubt('The text has the sections of a plan, or cites many commits'),
  'any-project': doubt('It is a prompt whose paths this repo mostly never had'),
  'other-code': doubt('Two thirds of the names in the text were never in this repo'),
  'paper-like': caution(
    'The text has its own date, has a section that plans work, or is a list that is mostly ticked',
  ),
  unlinked: caution(
    "No README, agent's file or navigation leads to the page, in a repo whose pages are linked",
    'record-name',
    'dated',
    'plan-name',
    'plan-sections',
  ),
};

const OF_WORDING = {
  kept: proof('The mention is kept, in the file or in the settings'),
  ignored: proof('An obsx-ignore comment covers its block'),
  'rule-off': proof('The setting "rules" turns its kind off'),
  settled: proof('Someone has read the line since, and let it stand'),
  ticked: proof('It stands in a ticked box'),
  'struck-out': proof('It is struck out, or stands in a cancelled box'),
  'says-removed': doubt('Its sentence tells of a removal or a rename'),
  negated: doubt('Its sentence denies or forbids it'),
  example: doubt('Its sentence gives it as an example'),
  optional: doubt('Its sentence says that it need not be there'),
  'past-work': doubt('Its sentence reports work that was done'),
  'readers-project': doubt("Its sentence speaks of the reader's own project"),
  'under-removal': doubt('The heading or lead-in above it tells of a removal'),
  'under-ban': doubt('The heading or lead-in above it forbids or rejects what follows'),
  'under-example': doubt('The heading or lead-in above it announces an example'),
  'under-log': doubt('The heading or lead-in above it is that of a log'),
  'dated-sentence': caution('Its sentence cites a date or a pull request, and so may tell of that time'),
  'page-says-removed': caution('An earlier sentence of its page tells of its removal'),
  'page-makes-it': caution('A command of its page writes that file'),
  reviewed: caution("It rests on a reader's verdict, which git cannot prove"),
  'rule-likely': caution('The setting "rules" lowers its kind'),
};

const OF_HISTORY = {
  'never-existed': proof('Nothing shows that the repo had it when the line was written, or since'),
  planned: proof('The line asked for it before it was made'),
  untracked: proof('Git ignores it, or it is generated or in a submodule'),
  'own-name': proof('It is the name of the project, or a former name of the page itself'),
  'task-file': proof('One task names another, and tasks move between folders as work goes on'),
  'inside-gone-folder': proof('The diagram shows it in a folder that is reported itself'),
  'reported-already': proof('The same text is reported as another kind of reference'),
  'sample-variable': proof('A sample on the same page makes that variable itself'),
  'still-in-code': proof('The code still has the flag or the word, in another form than the one that went'),
  'never-held': doubt('It did not hold when it was written either'),
  'code-names-it': doubt('The code names the file, so a program may write it or look for it'),
  'example-project': doubt('Only an example project or a test had such a file'),
  'common-name': doubt('Many files have that name, so it may be that of a kind of file'),
  'code-has-word': doubt(
    'The code or a lock file still has the word, though not as a package or a flag of its own',
  ),
  'came-later': doubt(
    'The file that had the name was made weeks after the line was written, so the name may be chance',
  ),
  'in-manual': doubt(
    "It stands in a site's manual, which may name the files and packages of its readers' projects",
  ),
  'written-after': caution(
    'The line was committed with the removal, or after it',
    'says-removed',
    'under-removal',
  ),
  'long-kept': caution(
    'Its page has kept it for long, or through later edits, so it may mean something else',
  ),
  'name-alone': caution(
    "It is a name alone that little ties to the file or folder which went, and may be the reader's own",
  ),
  'notes-folder': caution(
    'The folder held only Markdown, and may be one that is made when something is put there',
  ),
  'unproven-kind': caution('The corpus has not shown this kind of reference to be right nine times in ten'),
  'unknown-program': caution('Nothing shows which program takes the flag'),
  'whole-parser': caution('The flag went with the whole of its parser, which may live on in a dependency'),
  'other-checkout': caution('Its page has cloned another repo before the command'),
  'rule-still-loads': caution('The rule has another glob that matches, or applies always'),
  'other-workspace': caution('Another workspace has the script, and the text may mean that one'),
  'other-package': caution('It was in another package than its page, which does not name that package'),
  'in-sample': caution('It stands in a sample of code or of output', 'came-later'),
  'common-key': caution('The value is that of a key, which other objects may have with other values'),
  'only-a-string': caution('The code had the name only as a string or a key, which another program may read'),
};

const OF_LINKS = {
  'outside-repo': proof('It leads out of the repo and the vault, to what differs from machine to machine'),
  'unread-page': proof('The page that it leads to could not be read, which is reported for that page'),
  'site-route': doubt('It is an address on a site or a disk that this repo does not show'),
  placeholder: doubt('Its target looks made up'),
  partial: doubt('The page is put into other pages, and its links start from those'),
  'other-route': doubt(
    'A redirect, a rewrite, a template or another edition of the site may serve its address',
  ),
  'more-headings': doubt('A generator or an include adds headings to the page that it leads to'),
  'copied-page': caution(
    'The page is a copy of another, or its source, and its links are meant for that one',
  ),
  'other-spelling': caution('The pages of its folder spell their anchors for another tool than GitHub'),
  'unknown-tool': caution(
    'It never held and has stood for long, on a page that may be rendered by a tool which the repo does not show',
  ),
  'unused-definition': caution('No link of the page uses the definition that has this target'),
  'from-root': caution(
    "It holds from another root: the repo's, a package that its page's other paths start from, or one that its site may have",
  ),
  'new-sort': caution('Too few imports or includes of its sort have been measured'),
};

/** Everything that lowers or hides a reference. `check --explain` shows each, and the corpus measures it. */
export const SIGNALS = { ...OF_DOCUMENT, ...OF_WORDING, ...OF_HISTORY, ...OF_LINKS };

export type SignalId = keyof typeof SIGNALS;

export function isAboutDocument(id: SignalId): boolean {
  return id in OF_DOCUMENT;
}
