import { unique } from '../../base/collections';
import { findDeclarations } from '../../repo/code/find-names';
import { literalsOfValue } from '../../references/literals';
import { HOLDS, uncheckedIn } from '../../references/outcome';
import type { Citation, Outcomes } from '../../references/outcome';
import type { RepoView } from '../../references/repo-view';
import { lastRemoval, lookBack, timesInARow, timingSignals } from '../../references/timing';
import type { LaterStep } from '../rule';

/** These files set up one machine, or show how to. Their values are not those that the code falls back on. */
const ONE_SET_UP =
  /(?:^|\/)(?:\.env[\w.-]*|[\w.-]*compose[\w.-]*\.ya?ml|[\w.-]+\.(?:example|sample)(?:\.\w+)?)$/;

/** A value holds unless the name's declaration had that literal, and now has another that the sentence lacks. */
export async function checkValues(
  citations: readonly Citation[],
  view: RepoView,
  outcomes: Outcomes,
): Promise<LaterStep | void> {
  const [{ revision }, filesWithName] = await Promise.all([view.present(), view.filesWithName()]);
  const names = new Map(
    citations.map(({ reference: { target } }) => [target, filesWithName.get(target) ?? []]),
  );
  const declarations = await findDeclarations(view.repo, revision, names, view.surroundings.cache);
  const valuesOf = (name: string): string[] =>
    (declarations.get(name) ?? [])
      .filter(({ form }) => form !== 'function')
      .flatMap(({ text }) => literalsOfValue(text));
  // A key that several files set, each for itself, has no one value.
  const isSetInManyFiles = (name: string): boolean =>
    unique((declarations.get(name) ?? []).flatMap(({ form, path }) => (form === 'field' ? path : [])))
      .length > 1;
  const differing = citations.filter((citation) => {
    const { target, literals = [], isMoot } = citation.reference;
    const values = valuesOf(target);
    const differs =
      !isMoot &&
      values.length > 0 &&
      !isSetInManyFiles(target) &&
      !values.some((value) => literals.includes(value));
    if (!differs) outcomes.set(citation, HOLDS);
    return differs;
  });
  if (differing.length === 0) return;

  const past = await view.past();
  await past.mentions.load(differing);
  const mentions = new Map(differing.map((one) => [one, past.mentions.of(one.subject, one.reference)]));
  const questions = [...mentions].map(([{ reference }, mention]) => ({
    name: reference.target,
    seen: lookBack(past.log, mention),
  }));
  past.declarations.expect(questions);
  return async () => {
    await past.declarations.load(questions);
    for (const [citation, mention] of mentions) {
      const { seen, isKnown } = mention;
      const { target: name, literals: [literal = ''] = [] } = citation.reference;
      const earlier = lookBack(past.log, mention);
      const changes = past.declarations
        .changesTo(name)
        .filter(
          ({ commit, path, form, before, after }) =>
            !ONE_SET_UP.test(path) &&
            form !== 'function' &&
            after !== null &&
            !earlier.has(commit) &&
            literalsOfValue(before).includes(literal),
        );
      const change = lastRemoval(changes, mention);
      const valued = (declarations.get(name) ?? []).filter(({ text }) => literalsOfValue(text).length > 0);
      const now = change && (valued.find(({ path }) => path === change.path) ?? valued[0]);
      if (!change || !now) {
        const isInDoubt = !isKnown || [...past.declarations.incomplete].some((commit) => !seen.has(commit));
        outcomes.set(citation, isInDoubt ? uncheckedIn(view.repo) : HOLDS);
        continue;
      }
      const message = `${name} changed in ${now.path}: it is ${now.text}, and was ${change.before}`;
      outcomes.set(citation, {
        status: 'changed',
        code: 'cited_value_changed',
        target: now.path,
        removedBy: change.commit,
        message,
        identity: `${literal} ${now.text}`,
        times: timesInARow(
          past.log,
          changes.flatMap(({ commit }) => (seen.has(commit) ? [] : commit)),
        ),
        signals: [
          ...timingSignals(change.commit, mention),
          ...(change.form === 'field' && name !== name.toUpperCase() ? (['common-key'] as const) : []),
        ],
      });
    }
  };
}
