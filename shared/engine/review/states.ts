import { join } from 'node:path';
import { getOrAdd, unique, groupBy } from '../../base/collections';
import { pathWithin } from '../../base/paths';
import { oneLine } from '../../base/text';
import type { Coverage } from '../../references/coverage';
import { RepoView } from '../../references/repo-view';
import type { Subject } from '../../references/subject';
import type { Tree } from '../../repo/git/contents';
import { GitFailure } from '../../repo/git/git';
import { failed, NO_REPO, notFound } from '../../repo/git/obstacle';
import type { Obstacle } from '../../repo/git/obstacle';
import type { Repo } from '../../repo/git/repo';
import { WORK_TREE } from '../../repo/git/revision';
import type { TextBlock } from '../../review/blocks';
import { Code } from '../../review/evidence/code';
import { EvidenceFault } from '../../review/evidence/fault';
import { isUntouched, watchEvidence } from '../../review/evidence/watch';
import type { EvidenceChange } from '../../review/evidence/watch';
import type { Match } from '../../review/matching';
import { REVIEWS_FOLDER } from '../../review/store';
import type { StoredVerdict, VerdictWord } from '../../review/verdict';
import type { MatchedText, Reviews } from './reviews';

export type BlockState = VerdictWord | 'reopened' | 'unreviewed';

/** What became of the evidence of one verdict. */
export interface Watched {
  readonly code: Code | null;
  readonly changes: readonly EvidenceChange[];
  /** Why some of it could not be looked at. */
  readonly obstacle: Obstacle | null;
}

export interface ReviewedBlock extends Watched {
  readonly block: TextBlock;
  readonly state: BlockState;
  readonly match: Match | undefined;
}

export interface ReviewedText extends MatchedText {
  /** The repo that the text is about. */
  readonly repo: Repo | null;
  /** The repos that its evidence lies in, and for one that was not found, the obstacle. */
  readonly evidenceRepos: readonly (Repo | Obstacle)[];
  readonly blocks: readonly ReviewedBlock[];
  readonly obstacle: Obstacle | null;
}

type About = Pick<Subject, 'note' | 'repo' | 'obstacle'>;
type Located = MatchedText & About;

const NOTHING: Watched = { code: null, changes: [], obstacle: null };

export const needsReading = ({ state }: { state: BlockState }): boolean =>
  state === 'false' || state === 'reopened';

export function coverageOf(blocks: readonly { state: BlockState }[]): Coverage {
  const counts = { holds: 0, false: 0, no_claim: 0, cannot_tell: 0, reopened: 0, unreviewed: 0 };
  for (const { state } of blocks) counts[state]++;
  return { blocks: blocks.length, ...counts };
}

/** Where a text stands in a repo. In a linked worktree, the vault may be that of the main checkout. */
export function pathInRepo({ root, roles }: Repo, { note, file }: MatchedText): string | null {
  const inVault = roles.vaultFolder === null || note.path.startsWith('../') ? null : roles.vaultFolder;
  return pathWithin(root, file) ?? (inVault === null ? null : `${inVault}/${note.path}`.replace(/^\//, ''));
}

/** Whether some state of a repo has the store's file with a block's verdict. */
export function isStoredIn(tree: Tree, repo: Repo, { home }: MatchedText, { match }: ReviewedBlock): boolean {
  const file = match && home?.store.files.find(({ judgements }) => judgements().includes(match.judgement));
  if (!home || !file) return false;
  return tree.has(pathWithin(repo.root, join(home.store.root, REVIEWS_FOLDER, file.name)) ?? '');
}

function stateOf(match: Match | undefined, { changes, obstacle }: Watched): BlockState {
  if (!match) return 'unreviewed';
  const { stored, isDisputed } = match.judgement;
  if (stored.verdict === 'false') return match.isEdited ? 'reopened' : 'false';
  if (changes.length > 0) return 'reopened';
  return match.isEdited || isDisputed || obstacle ? 'unreviewed' : stored.verdict;
}

function obstacleFrom(error: unknown): Obstacle {
  if (error instanceof GitFailure) return failed(error);
  if (!(error instanceof EvidenceFault)) throw error;
  return {
    code: 'review_unreadable',
    message: `the evidence of a verdict cannot be checked: it ${oneLine(error.message.split(';')[0] ?? '')}`,
    hint: 'Run obsx review on the file, and record the blocks that it lists again.',
  };
}

/** Holds the evidence of verdicts against the code. */
export class Watcher {
  private readonly codes = new Map<Repo, Promise<Code | null>>();

  /** `viewOf` gives the state in which to look at a repo, or null for one that is not being looked at. */
  constructor(
    readonly reviews: Reviews,
    private readonly viewOf = (repo: Repo): RepoView | null =>
      new RepoView(repo, reviews.surroundings, [], WORK_TREE, []),
  ) {}

  codeOf(repo: Repo): Promise<Code | null> {
    return getOrAdd(this.codes, repo, async () => {
      const view = this.viewOf(repo);
      return view && Code.open(view);
    });
  }

  async read({ note, repo, obstacle }: About): Promise<ReviewedText> {
    const text = { ...(await this.reviews.match(note)), repo, obstacle };
    const { outline, matches, home } = text;
    const verdicts = unique([...matches.values()].map(({ judgement }) => judgement.stored));
    const byName = groupBy(verdicts, ({ evidence, repo: name = '' }) => (evidence.length > 0 ? name : null));
    const groups = [...byName].map(([name, group]) => ({ repo: this.repoOf(text, name), group }));
    const watched = await this.watchAll(text, groups);
    const blocks = outline.blocks.map((block): ReviewedBlock => {
      const match = matches.get(block);
      const found = (match && watched.get(match.judgement.stored)) ?? NOTHING;
      const { code, changes } = found;
      return { block, match, state: stateOf(match, found), code, changes, obstacle: found.obstacle };
    });
    const damage = home?.store.damages.find(
      ({ path }) => path === null || path === home.path || verdicts.some((one) => one.path === path),
    );
    return {
      ...text,
      evidenceRepos: groups.map((one) => one.repo),
      blocks,
      obstacle:
        damage?.obstacle ?? blocks.find((one) => one.obstacle && !one.match?.isEdited)?.obstacle ?? null,
    };
  }

  private async watchAll(
    text: Located,
    groups: readonly { repo: Repo | Obstacle; group: readonly StoredVerdict[] }[],
  ): Promise<Map<StoredVerdict, Watched>> {
    const watched = new Map<StoredVerdict, Watched>();
    for (const { repo, group } of groups) {
      const code = 'hint' in repo ? repo : await this.codeOf(repo).catch(obstacleFrom);
      if (!(code instanceof Code)) {
        for (const stored of group) watched.set(stored, { ...NOTHING, obstacle: code });
        continue;
      }
      const own = pathInRepo(code.view.repo, text);
      const toWatch = group.filter(({ evidence }) => !evidence.every((one) => isUntouched(code, one)));
      await Promise.all(
        toWatch.map(async (stored) => {
          // A block that moved keeps passing over the file in which it was read.
          const folder = own?.slice(0, own.length - (text.home?.path.length ?? 0));
          const ownPaths = [own === null ? [] : [own, folder + stored.path], stored.input ?? []].flat();
          const results = await Promise.all(
            stored.evidence.map((one) => watchEvidence(code, one, ownPaths).catch(obstacleFrom)),
          );
          const changes = results.filter((one) => one !== null && 'kind' in one);
          const obstacle = results.find((one) => one !== null && 'hint' in one) ?? null;
          watched.set(stored, { code, changes, obstacle });
        }),
      );
    }
    return watched;
  }

  /** The repo of a verdict's evidence: the one of that name or, without a name, the one that holds the text. */
  private repoOf(text: Located, name: string): Repo | Obstacle {
    const { repos } = this.reviews.surroundings;
    const { repo, note, home } = text;
    if (name === '') {
      if (repo && pathInRepo(repo, text) !== null) return repo;
      return (home && repos.holding(home.store.root)) ?? text.obstacle ?? NO_REPO;
    }
    if (repo && (name === repo.name || name === note.fields.repo)) return repo;
    const mapping = repos.named(name);
    return mapping.repo ?? notFound(mapping);
  }
}
