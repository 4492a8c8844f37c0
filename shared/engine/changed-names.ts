import { getOrAdd, unique } from '../base/collections';
import { eachPaced } from '../base/pace';
import type { DeclarationChange } from '../repo/code/declaration-history';
import { findDeclarations, MAX_FILES_FOR_NAME } from '../repo/code/find-names';
import type { PlacedDeclaration } from '../repo/code/find-names';
import type { ChangedName } from '../references/drift';
import type { RepoView } from '../references/repo-view';
import type { ReadSubject } from '../references/subject';
import { findChangedBodies } from './changed-bodies';
import type { QuotedFunction } from './changed-bodies';
import { findQuotes } from './news';
import type { Quote, Quoting } from './news';

export type { Quoting };

const COMPARED_FORMS = ['function', 'constant'];

/**
 * The quoted names whose signature, value or body has changed since their lines were written or verified. An
 * uncommitted change counts only when asked for, because `verify` could not clear it: a baseline is a commit.
 */
export async function findChangedNames(
  view: RepoView,
  tasks: readonly Quoting[],
  countsUncommitted: boolean,
): Promise<Map<ReadSubject, ChangedName[]>> {
  const changed = new Map<ReadSubject, ChangedName[]>();
  const found = await findQuotes(view, tasks, countsUncommitted);
  if (!found) return changed;
  const { log, declarations } = found.past;
  const { pace, cache } = view.surroundings;
  const [{ revision }, filesWithName] = await Promise.all([view.present(), view.filesWithName()]);
  const filesOf = (name: string): string[] => filesWithName.get(name) ?? [];
  const counts = ({ seen }: Quote, { commit }: Pick<DeclarationChange, 'commit'>): boolean =>
    !seen.has(commit) && (countsUncommitted || commit.sha !== null);
  const inEditedFiles = found.quotes.filter((quote) =>
    filesOf(quote.name).some((path) => log.changesTo(path).some((change) => counts(quote, change))),
  );
  const present = await findDeclarations(
    view.repo,
    revision,
    new Map(inEditedFiles.map(({ name }) => [name, filesOf(name)])),
    cache,
  );
  // Where several files declare a name, only one that the task names can be the one that it means.
  const isOnlyOne = (name: string, all: readonly PlacedDeclaration[]): boolean =>
    unique(all.map(({ path }) => path)).length === 1 && filesOf(name).length < MAX_FILES_FOR_NAME;
  const declaredAs = (form: string, name: string): PlacedDeclaration[] =>
    (present.get(name) ?? []).filter((one) => one.form === form);
  const quotes = inEditedFiles.filter(({ task, name }) =>
    COMPARED_FORMS.map((form) => declaredAs(form, name)).some(
      (all) => isOnlyOne(name, all) || all.some(({ path }) => task.files.includes(path)),
    ),
  );
  await declarations.load(quotes);

  const add = ({ task }: Quote, change: ChangedName): void =>
    void getOrAdd(changed, task.subject, () => []).push(change);
  const functions: (QuotedFunction & { readonly quote: Quote })[] = [];
  await eachPaced(quotes, 'Comparing declarations', pace, (quote) => {
    const { task, name, isNews } = quote;
    const changes = declarations
      .changesTo(name)
      .filter((one) => one.after !== null && COMPARED_FORMS.includes(one.form) && counts(quote, one));
    const all = declaredAs(changes[0]?.form ?? 'function', name);
    const isUnique = isOnlyOne(name, all);
    const isMeant = ({ path }: { readonly path: string }): boolean => isUnique || task.files.includes(path);
    const news = changes.findLast((one) => isMeant(one) && isNews(one.commit));
    const first = news ?? (quote.isUnplaced ? changes.find(isMeant) : undefined);
    const now = all.filter(({ path }) => isUnique || path === first?.path);
    if (first && now[0] && !now.some(({ text }) => text === first.before))
      return add(quote, { name, path: now[0].path, what: news ? 'declaration' : 'undated' });
    const { path, form } = all.find(isMeant) ?? {};
    const id = (countsUncommitted ? revision.files : revision.committed).get(path ?? '');
    if (path !== undefined && id !== undefined && form === 'function')
      functions.push({ name, path, id, isNews, quote });
  });
  for (const { quote, name, path } of await findChangedBodies(view, log, functions))
    add(quote, { name, path, what: 'body' });
  return changed;
}
