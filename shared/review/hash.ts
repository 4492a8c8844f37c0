import { contentKey } from '../base/cache';

/** A hash that is short enough to store and to type. It is kept in users' stores, so it must never change. */
export function shortHash(text: string, length = 12): string {
  return contentKey(text).slice(0, length);
}
