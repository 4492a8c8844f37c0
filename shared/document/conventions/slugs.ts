import { slug } from 'github-slugger';

/** One way to make the anchor of a heading from its rendered text. */
export interface SlugStyle {
  readonly name: string;
  readonly slugOf: (text: string) => string;
  /** What stands between the anchor of a repeated heading and its number. */
  readonly joint: string;
  /** Whether `## Title {#id}` has the anchor `id`. */
  readonly takesIds: boolean;
}

export const GITHUB_SLUGS: SlugStyle = {
  name: 'github',
  slugOf: (text) => slug(text),
  joint: '-',
  takesIds: false,
};

/** Most generators of sites use GitHub's way, and add ids. */
export const SITE_SLUGS: SlugStyle = { ...GITHUB_SLUGS, name: 'site', takesIds: true };

/** What is left of an anchor in every tool's spelling: its letters and digits, without accents. */
export function looseAnchor(anchor: string): string {
  return anchor
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
}

/** Tools make a heading into an anchor in different ways, but all keep its letters and digits. */
export const lettersOf = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '');
