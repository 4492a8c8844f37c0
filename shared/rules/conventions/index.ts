import type { IncludeSort } from '../../references/reference';
import { agentImport } from './agents';
import type { Include, SiteTool } from './convention';
import { docusaurus } from './docusaurus';
import { mdbook, mdbookInclude } from './mdbook';
import { mdxImport } from './mdx';
import { mkdocs, snippet } from './mkdocs';
import { starlight } from './starlight';
import { vitepress, vitepressInclude } from './vitepress';

export const SITE_TOOLS: readonly SiteTool[] = [docusaurus, mdbook, mkdocs, starlight, vitepress];

export const INCLUDES: Readonly<Record<IncludeSort, Include>> = {
  agent: agentImport,
  mdbook: mdbookInclude,
  mdx: mdxImport,
  mkdocs: snippet,
  vitepress: vitepressInclude,
};
