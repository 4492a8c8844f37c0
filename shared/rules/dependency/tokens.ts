import { matchesOf } from '../../base/text';
import { isShell } from '../../signals/wording';
import type { Passage } from '../../document/markdown/passage';
import type { Token } from '../rule';

const PACKAGE = String.raw`(?:@[\w.-]+\/)?[A-Za-z][\w.-]*\w|[\w-]+(?:\.[\w-]+)*(?:\/[\w.-]+){1,4}`;
const VERSION = String.raw`(?:\[[\w,-]+\])?(?:(?:@| ?[<>=~^]=? ?| v?(?=\d))[\w.^~*-]+)?`;
/** A span that is a package and nothing else but its version, as `zod@4` and `httpx[cli]>=0.27` are. */
const WHOLE_SPAN = new RegExp(`^(${PACKAGE})${VERSION}$`, 'dg');
/** In prose a package stands out by its scope, or as the label of an entry in a list of what the project uses. */
const IN_PROSE = new RegExp(
  String.raw`(?<![\w/])(@[a-z][\w.-]*\/[a-z][\w.-]*\w)|^(?:\| *)?\*\*(${PACKAGE})${VERSION}:?\*\*`,
  'dg',
);
/** These start a program that a dependency of the project installed. */
const RUNS_PACKAGE = new RegExp(
  String.raw`\b(?:npx|(?:npm|pnpm|yarn|bundle) exec|(?:uv|poetry) run) +(${PACKAGE})(?!\S)`,
  'dg',
);

/** Registries take `Foo_Bar` for `foo-bar`, and a Go module is the same one in its next major version. */
export function packageKey(name: string): string {
  return name
    .toLowerCase()
    .replaceAll('_', '-')
    .replace(/(?<=\/.*)[/.]v\d+$/, '');
}

function patternsFor({ place, language }: Passage): RegExp[] {
  if (place === 'span') return [WHOLE_SPAN, RUNS_PACKAGE];
  if (place === 'prose') return [IN_PROSE];
  return place === 'fence' && isShell(language) ? [RUNS_PACKAGE] : [];
}

/** The words that may be packages. A word such as `parseOrder` or `MAX_AGE` is spelt as code, and is none. */
export function findPackageTokens(passage: Passage): Token[] {
  return patternsFor(passage)
    .flatMap((pattern) => matchesOf(passage.text, pattern))
    .flatMap(({ indices }): Token[] => {
      const [start = 0, end = 0] = indices?.[1] ?? indices?.[2] ?? [];
      const name = passage.text.slice(start, end);
      const isCode =
        /^[a-z]+[A-Z]|^[A-Z\d_]+$|^(?!@)[\w/.-]+\.(?:md|[cm]?tsx?|json|ya?ml|toml|py|rs|sh)$/.test(name);
      return isCode ? [] : [{ start, end, target: packageKey(name), isTentative: true }];
    });
}
