import { creation } from './cli';

/** Source text that is long and distinct enough for a rename to be recognised. */
export const codeOf = (name) => Array.from({ length: 12 }, (_, n) => `const ${name}${n} = ${n};\n`).join('');

/** A broken reference in a few words: `src/a.ts moved lib/a.ts`. */
export const brief = ({ text, status, successor }) => [text, status, successor].filter(Boolean).join(' ');

/** What `obsx check` finds, in brief. */
export const brokenIn = async (place, ...args) =>
  (await creation(place, 'check', ...args)).data.broken.map(brief);
