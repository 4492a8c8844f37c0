import { unique } from '../../base/collections';
import type { Repo } from './repo';

/** Some commits, newest first, of which none stands after one of its parents. */
export interface Graph {
  readonly shas: readonly string[];
  /** When each was committed, in seconds. */
  readonly times: readonly number[];
  /** For each, how many places further on its parents stand. A parent that is not in the graph is left out. */
  readonly parents: readonly (readonly number[])[];
}

const EMPTY: Graph = { shas: [], times: [], parents: [] };

async function listGraph(repo: Repo, input: readonly string[]): Promise<{ graph: Graph; rows: string[][] }> {
  const args = ['rev-list', '--date-order', '--parents', '--timestamp', '--stdin'];
  const rows = (await repo.git.text(args, { input }))
    .split('\n')
    .slice(0, -1)
    .map((line) => line.split(' '));
  const placeOf = new Map(rows.map(([, sha], place) => [sha, place]));
  const distancesOf = (row: readonly string[], place: number): number[] =>
    row
      .slice(2)
      .map((sha) => (placeOf.get(sha) ?? place) - place)
      .filter((distance) => distance > 0);
  const shas = rows.map(([, sha = '']) => sha);
  return {
    graph: { shas, times: rows.map(([seconds]) => Number(seconds)), parents: rows.map(distancesOf) },
    rows,
  };
}

/** The graph of a commit that is a known graph's newest one, or follows it in a straight line. Else null. */
async function extended(repo: Repo, known: Graph, head: string): Promise<Graph | null> {
  const [newest] = known.shas;
  if (newest === head) return known;
  // The commit may have been rewritten and then thrown away.
  const { graph, rows } = await listGraph(repo, [head, `^${newest}`]).catch(() => ({
    graph: EMPTY,
    rows: [],
  }));
  if (rows.at(-1)?.[2] !== newest || rows.some((row) => row.length !== 3)) return null;
  return {
    shas: [...graph.shas, ...known.shas],
    times: [...graph.times, ...known.times],
    parents: [...rows.map(() => [1]), ...known.parents],
  };
}

/** A commit with all its ancestors. After a commit, git is asked about that one alone. */
function readWholeGraph(repo: Repo, head: string): Promise<Graph> {
  return repo.remember<Graph>(
    'graph',
    [head],
    async (earlier) =>
      (earlier && (await extended(repo, earlier, head))) ?? (await listGraph(repo, [head])).graph,
  );
}

/** The commits of HEAD and of some other tips, back to the commit `oldest` if that is given. */
export async function readGraph(
  repo: Repo,
  head: string | null,
  otherTips: readonly string[],
  oldest?: string,
): Promise<Graph> {
  if (head !== null && oldest === undefined) {
    const graph = await readWholeGraph(repo, head);
    const own = new Set(otherTips.length > 0 ? graph.shas : []);
    if (otherTips.every((sha) => own.has(sha))) return graph;
  }
  const input = unique([...(head === null ? [] : [head]), ...otherTips, ...(oldest ? [`${oldest}^!`] : [])]);
  if (input.length === 0) return EMPTY;
  return repo.remember(
    oldest ? 'recent' : 'branches',
    input,
    async () => (await listGraph(repo, input)).graph,
  );
}
