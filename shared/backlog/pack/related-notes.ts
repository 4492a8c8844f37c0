import { unique } from '../../base/collections';
import { fileStem } from '../../document/notes/note';
import type { Workspace } from '../../engine/workspace';
import type { Assessment } from '../audit/assessment';
import type { PackInputs } from './pack-inputs';
import { dependenciesOf } from '../state/open-item';

const MAX_RELATED = 8;

/**
 * An item's own notes: those that it links to, derives from or depends on, and then the note on its project, which
 * is the document that has the name of its repo.
 */
export function relatedNotes(
  { repos }: Workspace,
  { graph, assessments }: PackInputs,
  item: Assessment,
): Assessment[] {
  const { note, facts } = item;
  const references = [
    ...(note.text.match(/\[\[[^[\]\n]{1,300}\]\]/g) ?? []),
    ...note.fields.derivedFrom,
    ...dependenciesOf(note),
  ];
  const byPath = new Map(assessments.map((one) => [one.note.path, one]));
  const linked = unique(references)
    .flatMap((reference) => graph.index.resolveExactly(reference, note.path))
    .flatMap(({ path }) => byPath.get(path) ?? []);
  const onProject = assessments.filter(
    (one) =>
      one.finding.kind === 'document' &&
      repos.ofProject(fileStem(one.note.path)).some(({ repo }) => repo && repo === facts.placement.repo),
  );
  return unique([...linked, ...onProject])
    .filter((one) => one.note.path !== note.path && one.finding.state !== 'deprecated')
    .slice(0, MAX_RELATED);
}
