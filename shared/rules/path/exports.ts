import { parseJson } from '../../base/json';
import { isJsonObject } from '../../base/objects';
import { readEntries } from '../../references/entry-history';
import type { Entries } from '../../references/entry-history';
import { oncePerState } from '../../references/repo-view';

/** The specifiers that a package's `exports` offers, such as `shop/cart` and `shop/tins/*`. */
function readSpecifiers(text: string): Entries {
  try {
    const { name, exports } = parseJson(text) as Record<string, unknown>;
    if (typeof name !== 'string' || !isJsonObject(exports)) return [];
    return Object.entries(exports).flatMap(([key, to]) =>
      key.startsWith('./') && to !== null ? [[name + key.slice(1), ''] as const] : [],
    );
  } catch {
    // A manifest that cannot be read offers nothing.
    return [];
  }
}

/** Gives a test for what one of the repo's packages can be imported as, wherever the files behind it lie. */
export const exportTest = oncePerState(async (view): Promise<(specifier: string) => boolean> => {
  const { files } = (await view.present()).revision;
  const manifests = [...files].flatMap(([path, id]) =>
    /(?:^|\/)package\.json$/.test(path) ? [[id, path] as const] : [],
  );
  const entries = await readEntries(view, 'exports', manifests, readSpecifiers);
  const offered = [...entries.values()].flatMap((one) => [...one.keys()]).map((key) => key.split('*'));
  return (specifier) =>
    [specifier, `@${specifier}`].some((typed) =>
      offered.some(([start = '', end]) =>
        end === undefined ? typed === start : typed.startsWith(start) && typed.endsWith(end),
      ),
    );
});
