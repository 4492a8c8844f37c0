import type { Dialect } from '../dialect';
import { declare, hides } from './script-declarations';
import { operations, respell } from './script-spelling';

/** TypeScript, TSX and JavaScript, whose grammars share their node types. */
export const dialect: Dialect = { declare, hides, respell, operations };
