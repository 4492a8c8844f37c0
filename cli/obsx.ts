#!/usr/bin/env node
// The program is a file of its own, so that Node can keep its compiled form from one run to the next.
// Node has that cache from 22.1 on, checks it against its own release, and can be asked for it from 22.8 on.
import Module from 'node:module';
import { isCacheOff } from '../shared/base/cache-switch';

if (!isCacheOff(process.env)) (Module as { enableCompileCache?: () => unknown }).enableCompileCache?.();
void import('./main');
