export type Scalar = string | number | boolean;
export type Value = Scalar | readonly string[];

const PLAIN = /^[A-Za-z][\w./-]*(?: [\w./-]+)*$/;
const READ_AS_ANOTHER_TYPE = /^(?:true|false|null|yes|no|on|off|y|n|[0-9a-f]{7,})$/i;
const TIMESTAMP = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d{3})?Z$/;

/** Writes a value as JSON, which is valid YAML once the characters that YAML forbids or folds are escaped too. */
export function quoted(value: Value): string {
  return JSON.stringify(value).replace(
    /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** Leaves out the quotes only where every YAML reader gives the same text back. A SHA is therefore always quoted. */
export function scalar(value: Scalar): string {
  if (typeof value !== 'string') return String(value);
  return (PLAIN.test(value) && !READ_AS_ANOTHER_TYPE.test(value)) || TIMESTAMP.test(value)
    ? value
    : quoted(value);
}
