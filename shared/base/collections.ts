/** The value of a key in a map, which is made and stored first if the map lacks it. */
export function getOrAdd<K, V>(
  map: { get(key: K): V | undefined; set(key: K, value: V): unknown },
  key: K,
  make: () => V,
): V {
  const known = map.get(key);
  if (known !== undefined) return known;
  const made = make();
  map.set(key, made);
  return made;
}

/** Sorts items into lists by a key. Items whose key is null are left out. */
export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K | null): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = key === null ? null : groups.get(key);
    if (group) group.push(item);
    else if (key !== null) groups.set(key, [item]);
  }
  return groups;
}

export function unique<T>(items: Iterable<T>): T[] {
  // Most lists that are made for each note have one item or none, and are not worth a set.
  return Array.isArray(items) && items.length < 2 ? (items as T[]).slice() : [...new Set(items)];
}

/** Cuts a list into lists of at most `size` items. */
export function chunks<T>(items: readonly T[], size: number): T[][] {
  const count = Math.ceil(items.length / size);
  return Array.from({ length: count }, (_, index) => items.slice(index * size, (index + 1) * size));
}

/** Cuts a list into lists whose items come to about `limit` in size. No item is cut. */
export function chunksBySize<T>(items: Iterable<T>, sizeOf: (item: T) => number, limit: number): T[][] {
  let total = 0;
  return [...groupBy(items, (item) => Math.floor((total += sizeOf(item)) / limit)).values()];
}

/** Counts, by binary search, the items at the start of a sorted list that pass a test such as `item < 10`. */
export function countWhile(sorted: readonly number[], test: (item: number) => boolean): number {
  let low = 0;
  for (let high = sorted.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (test(sorted[middle] ?? 0)) low = middle + 1;
    else high = middle;
  }
  return low;
}
