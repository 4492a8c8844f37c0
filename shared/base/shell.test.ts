import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findProgram } from './programs';
import { quoteForCmd, quoteForPosix, quoteForPowerShell, quoteForWindows } from './shell';

test.skipIf(process.platform === 'win32')('sh reads every quoted word back as it was', () => {
  const unit = fc.constantFrom(...'ab \'"\\$`*?~#=;&|(){}!\né');
  const words = fc.sample(fc.string({ unit }), 300);
  const printed = execFileSync('sh', ['-c', `printf '%s\\0' ${words.map(quoteForPosix).join(' ')}`]);
  expect(printed.toString().split('\0').slice(0, -1)).toEqual(words);
});

const hasPowerShell = findProgram('pwsh', process.env) || process.env.OBSX_REQUIRE_POWERSHELL;

test.runIf(hasPowerShell)('PowerShell reads every quoted word back as it was', () => {
  const unit = fc.constantFrom(...'ab1 \'"‘’“”\\$`%@,.:#=;&|(){}-é');
  // For the sake of cmd, a backslash at the end is doubled, which leaves a folder's path the same.
  const words = fc.sample(fc.string({ unit }), 1000).filter((word) => !word.endsWith('\\'));
  for (const quote of [quoteForPowerShell, quoteForWindows]) {
    // npm starts a command through a script that passes its arguments on like this.
    const shim = `function shim { node -p 'JSON.stringify(process.argv.slice(1))' -- $args }`;
    const printed = execFileSync(
      'pwsh',
      ['-NoProfile', '-Command', `${shim}; shim ${words.map(quote).join(' ')}`],
      {
        env: { ...process.env, POWERSHELL_TELEMETRY_OPTOUT: '1', POWERSHELL_UPDATECHECK: 'Off' },
      },
    );
    expect(JSON.parse(printed.toString())).toEqual(words);
  }
});

test.each([
  ['Backlog/ERP-1.md', 'Backlog/ERP-1.md'],
  ['--vault', '--vault'],
  ["Bob's task & more.md", `"Bob's task & more.md"`],
  ['C:\\Users\\me', '"C:\\Users\\me"'],
  ['C:\\my vault\\', '"C:\\my vault\\\\"'],
  ['a,b', '"a,b"'],
  ['@me', '"@me"'],
  ['', '""'],
  ["Bob's $(whoami).md", "'Bob''s $(whoami).md'"],
])('on Windows, %s is written %s', (word, quoted) => {
  expect(quoteForWindows(word)).toBe(quoted);
});

test('a quote inside a word is doubled', () => {
  expect(quoteForCmd('say \\"hi"')).toBe('"say \\\\""hi"""');
  expect(quoteForPowerShell('Bob’s')).toBe("'Bob’’s'");
});
