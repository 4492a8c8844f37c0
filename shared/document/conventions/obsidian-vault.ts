import { startsAt } from './common';
import type { Renderer } from './convention';
import { GITHUB_SLUGS } from './slugs';
import type { SlugStyle } from './slugs';

/** An anchor is the heading itself, without the characters that a link cannot hold. */
const OBSIDIAN_SLUGS: SlugStyle = {
  name: 'obsidian',
  slugOf: (text) => text.replace(/[\s#|^:%[\]\\]+/g, ' ').trim(),
  joint: '-',
  takesIds: false,
};

/** Obsidian also follows a link from the vault's root, or by a note's name. A vault in a repo is read on GitHub too. */
export function obsidian(vaultRoot: string, github: Renderer): Renderer {
  return {
    ...github,
    startsOf: (link) => [
      ...github.startsOf(link),
      ...startsAt([vaultRoot], ''),
      ...startsAt([vaultRoot], '/'),
    ],
    findsByName: true,
    slugs: [OBSIDIAN_SLUGS, GITHUB_SLUGS],
    hasLooseAnchors: true,
  };
}
