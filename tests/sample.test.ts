import { expect, test } from 'vitest';
import { findings } from './helpers/cli';
import { sampleVault } from './helpers/sample';

test.each(['2026-03-16T12:00:00Z', '2040-01-01T00:00:00Z'])(
  'the sample has a note in every state on %s',
  async (now) => {
    const found = Object.values(await findings(sampleVault(), '--now', now));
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
