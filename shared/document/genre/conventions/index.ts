import { agents } from './agents';
import { bmad } from './bmad';
import { changesets } from './changesets';
import { cline } from './cline';
import { copilot } from './copilot';
import { docusaurus } from './docusaurus';
import { kiro } from './kiro';
import { mdbook } from './mdbook';
import { mkdocs } from './mkdocs';
import { openspec } from './openspec';
import { sites } from './sites';
import { specKit } from './spec-kit';
import { vitepress } from './vitepress';
import type { Convention } from './convention';

const CONVENTIONS: readonly Convention[] = [
  agents,
  bmad,
  changesets,
  cline,
  copilot,
  docusaurus,
  kiro,
  mdbook,
  mkdocs,
  openspec,
  sites,
  specKit,
  vitepress,
];

/** Whether any tool keeps files of some sort at a path. */
export function isByConvention(sort: keyof Convention, path: string): boolean {
  return CONVENTIONS.some((convention) => convention[sort]?.test(path));
}
