import matter from 'gray-matter';
import { lineAt } from '../../base/text';
import { findBlock, bodyStartAfterFence, Unreadable } from './frontmatter';
import type { Block } from './frontmatter';
import { propertiesOf, readBlock } from './properties';
import type { ReadProperties } from './properties';
import { loadYaml } from './yaml';
import { lineOfMisplacedKeys } from './misplaced-frontmatter';

export interface Frontmatter extends ReadProperties {
  /** It is null for a note that has no frontmatter. */
  readonly block: Block | null;
}

/** gray-matter takes quadratic time over a run of blank lines, so it is shown only this much of a note. */
const USUAL_LENGTH = 8000;
/** A bare `---` names no language, so gray-matter cannot reach its engine that runs `---js` frontmatter. */
const USUAL_OPENING = /^(\uFEFF?---)\r?\n/;
const CLOSING_FENCE = '\n---';
/** When it is given options, gray-matter keeps no cache. Its cache would hide broken YAML on a second reading. */
const OPTIONS = { engines: { yaml: (yaml: string): object => loadYaml(`${yaml}\n`) as object } };

/** Reads the usual note, which starts with valid YAML between two `---` lines. Any other note gives null. */
function readWithGrayMatter(text: string): Frontmatter | null {
  const [openingLine, fence] = USUAL_OPENING.exec(text) ?? [];
  if (openingLine === undefined || fence === undefined) return null;
  let file: matter.GrayMatterFile<string>;
  try {
    // It copies and hashes all that it is given, so the body is left out.
    const closing = text.indexOf(CLOSING_FENCE);
    const length = closing === -1 ? USUAL_LENGTH : Math.min(closing + CLOSING_FENCE.length, USUAL_LENGTH);
    file = matter(text.slice(0, length), OPTIONS);
  } catch {
    return null;
  }
  // gray-matter ends a block at `---foo` or at the end of the text, and does not end one at `...`.
  const end = fence.length + file.matter.length + 1;
  const bodyStart = file.matter.includes('\n...') ? null : bodyStartAfterFence(text, end);
  const properties = bodyStart === null ? null : propertiesOf(file.data);
  if (bodyStart === null || !properties) return null;
  return { block: { start: openingLine.length, end, bodyStart }, properties, warnings: [] };
}

function readAnyBlock(text: string): Frontmatter {
  const usual = readWithGrayMatter(text);
  if (usual) return usual;
  const block = findBlock(text);
  if (!block) return { block, properties: new Map(), warnings: [] };
  return { block, ...readBlock(text.slice(block.start, block.end), lineAt(text, block.start)) };
}

/** Throws `Unreadable` unless every fault is confined to a key that no verdict depends on. */
export function readFrontmatter(text: string): Frontmatter {
  const frontmatter = readAnyBlock(text);
  const line = lineOfMisplacedKeys(text, frontmatter.block?.bodyStart ?? 0);
  if (line === null) return frontmatter;
  throw new Unreadable(
    'these keys are outside the frontmatter, which must come first, as YAML between two lines of exactly ---',
    line,
  );
}
