import type { PathTest } from '../../base/globs';

const PROSE =
  /\.(?:mdx?|mdc|markdown|rst|adoc|txt|org|tex|pdf|docx?|canvas|base|excalidraw|mmd|puml|drawio)$|(?:^|\/)(?:README|LICEN[CS]E|CHANGELOG|CHANGES|NOTICE|AUTHORS|\.\w+rules)$/i;
const BUILD_TEXT = /(?:^|\/)(?:CMakeLists|requirements\/?[\w.-]*)\.txt$/;
const OUTPUT =
  /\.(?:lock|lockb|sum|log|out|snap|map|csv|tsv|jsonl|ndjson|patch|diff|bak|orig|old|backup|disabled|tsbuildinfo|har|cpuprofile)$|(?:-lock|shrinkwrap)\.(?:json|ya?ml)$/i;
const BINARY =
  /\.(?:png|jpe?g|gif|webp|ico|icns|svg|bmp|mp[34]|mov|wav|webm|ogg|zip|gz|tgz|jar|wasm|woff2?|ttf|otf|eot|so|dll|exe|bin|node|pyc|db|sqlite3?|onnx|npy|pt|parquet|xlsx?)$/i;
const NOT_CODE_FOLDER =
  /(?:^|\/)(?:node_modules|\.build|DerivedData|\.obsidian|\.obsx|_*fixtures?_*|test[-_]?(?:data|files|fixtures?)|__snapshots__|logs|coverage)\//i;
const DATA = /\.(?:jsonc?|json5|ya?ml|toml|xml|ini|html?)$/i;
const NOTES_FOLDER = /^(?:docs?|backlog|specs?|notes|drafts?|plans?|reports?|archive)\//i;
const TEST =
  /(?:^|\/)(?:tests?|__tests__|e2e)\/|[._-](?:test|spec|bench)s?\.[\w.]+$|(?:^|\/)test_[^/]+(?<!\.tsx?)$|[a-z]Tests?\.\w+$/;
const NOT_OUR_OWN =
  /(?:^|\/)(?:vendor|(?:[\w-]+-)?vendored|third[-_]party|dist|out|target|_*generated_*|\.yarn|\.vscode|\.idea|\.?venv|site-packages|examples?|samples?|demos?)\/|(?:^|\/)\.\w+\/settings[\w.]*\.json$|\.(?:min|bundle|generated|pb|d)\.\w+$/i;
const TOOL_SETTINGS =
  /(?:^|\/)(?:\.github|\.circleci|templates?)\/.*\.(?:ya?ml|toml|jsonc?)$|(?:^|\/)(?!app\.)[\w-]+\.config\.[cm]?[jt]s$|compose[\w.-]*\.ya?ml$|(?:report|results?)\.json$/i;

/** Each rule asks about all the files of a repo, and history asks about the same ones again for each commit. */
function remembered(test: PathTest): PathTest {
  const verdicts = new Map<string, boolean>();
  return (path) => {
    let verdict = verdicts.get(path);
    // The key is a copy. A path that was cut out of git's output or out of a note keeps all of that text in memory.
    if (verdict === undefined) verdicts.set(Buffer.from(path).toString(), (verdict = test(path)));
    return verdict;
  };
}

/** Whether a word in this file keeps a name alive. Prose, lock files, logs and fixtures are not code. */
export const isCode = remembered((path) => {
  if (PROSE.test(path)) return BUILD_TEXT.test(path);
  const isDraftData = DATA.test(path) && NOTES_FOLDER.test(path);
  return !OUTPUT.test(path) && !BINARY.test(path) && !NOT_CODE_FOLDER.test(path) && !isDraftData;
});

export function isLockFile(path: string): boolean {
  return /(?:\.lock|-lock\.(?:json|yaml))$/.test(path);
}

export function isTest(path: string): boolean {
  return TEST.test(path);
}

/** Settings and markup, as opposed to a programming language. */
export function isData(path: string): boolean {
  return DATA.test(path);
}

/**
 * For a file that a clone lacks, and so cannot be looked into. Source has the short extension of its language. A file
 * without one that was too large to fetch is a built program that someone committed.
 */
export function isNamedLikeSource(path: string): boolean {
  return /[^/]\.[a-z]\w{0,6}$/i.test(path) && !isData(path);
}

/** Whether the names that this file declares are the project's own, unlike those of a test or of copied code. */
export const declaresOwnNames = remembered(
  (path) => isCode(path) && !isTest(path) && !NOT_OUR_OWN.test(path) && !/\.(?:html?|xml|ipynb)$/i.test(path),
);

/** Whether the keys in this file were chosen by another tool, which reads it or wrote it. */
export function hasBorrowedKeys(path: string): boolean {
  return TOOL_SETTINGS.test(path);
}
