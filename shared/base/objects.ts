/**
 * The same as `{ ...base, ...more }`, for objects that are made by the thousand. In Node 20, a literal that starts
 * with a spread and then adds a key gives each object a shape of its own, which slows all the code that reads it.
 */
export function extended<Base extends object, More extends object>(base: Base, more: More): Base & More {
  return Object.assign({}, base, more);
}

/** Whether parsed JSON or YAML is a map of keys, as opposed to a list, a scalar or null. */
export function isJsonObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
