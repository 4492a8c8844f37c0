import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { findings, ROOT } from './helpers/cli';
import { scratch } from './helpers/repo';

test.each(['2026-03-16T12:00:00Z', '2040-01-01T00:00:00Z'])(
  'the sample has a note in every state on %s',
  async (now) => {
    const vault = join(scratch(), 'sample');
    cpSync(join(ROOT, 'test-vault'), vault, {
      recursive: true,
      filter: (path) => !path.includes('.sample-repo'),
    });
    execFileSync(process.execPath, [join(vault, 'build-repo.mjs')]);

    const found = Object.values(await findings(vault, '--now', now));
    expect(Object.fromEntries(found.map(({ id, state, impact }) => [id, impact ?? state]))).toEqual({
      'ERP-0': 'deprecated',
      'ERP-1': 'fresh',
      'ERP-2': 'fresh',
      'ERP-3': 'unproven',
      'ERP-4': 'direct',
      'ERP-5': 'gone',
      'ERP-6': 'nearby',
      'ERP-7': 'none',
      'ERP-8': 'unproven',
      'ERP-9': 'unknown',
      'ERP-10': 'conflicting',
      'ERP-11': 'conflicting',
      'ERP-12': 'fresh',
      'Backlog/erp/barcode-scanner.md': 'invalid',
    });
  },
);
