import { setFlagsFromString } from 'node:v8';

/**
 * A command runs for seconds, and Node 20 spends up to a third of that optimising functions that are nearly done
 * with. This makes it wait longer, and inline only small functions. Later releases have a cheaper compiler for such functions.
 *
 * Call it once the core is loaded, because Node's own modules take longer to load after a flag has changed.
 */
export function restrainOptimiser(): void {
  if (process.versions.v8.startsWith('11.3.'))
    setFlagsFromString('--interrupt-budget=1000000 --max-inlined-bytecode-size=60');
}
