import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { eventOfCommand, hookCommand, wordsOf } from './hook-command';

const word = fc
  .array(fc.constantFrom('a', ' ', "'", '’', '"', '$HOME', '`', '\\', ';', '&', '*', ',', '@', '=', 'C:/'), {
    minLength: 1,
    maxLength: 5,
  })
  .map((pieces) => pieces.join(''));

test('a shell, and a later install, read back the words that were written', () => {
  fc.assert(
    fc.property(fc.array(word, { minLength: 1, maxLength: 6 }), (words) => {
      const printed = execFileSync('sh', ['-c', hookCommand(['printf', '%s\\n', ...words]).anyShell]);
      expect(String(printed).split('\n').slice(0, -1)).toEqual(words);
      const { anyShell } = hookCommand(['obsx', 'hook', 'stop', ...words]);
      expect([eventOfCommand(anyShell), wordsOf(anyShell).slice(3, -2)]).toEqual(['stop', words]);
    }),
    { numRuns: 40 },
  );
});

test('a Windows path with an apostrophe is spelled so that sh, PowerShell and cmd all read it', () => {
  expect(hookCommand(['node', "C:/Users/O'Neil Jr/obsx.js", 'hook'])).toMatchObject({
    anyShell: `node "C:/Users/O'Neil Jr/obsx.js" hook ; exit 0`,
    powerShell: `node 'C:/Users/O''Neil Jr/obsx.js' hook ; exit 0`,
  });
});

test.each([
  'obsx hook stop && ./notify',
  'obsx hook stop > log',
  'npx obsx hook stop',
  'obsx hook stop\nls',
  'obsx check',
])("%j is the user's own command", (command) => expect(eventOfCommand(command)).toBeUndefined());
