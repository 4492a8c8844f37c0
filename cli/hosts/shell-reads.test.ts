import { expect, test } from 'vitest';
import { filesShownBy } from './shell-reads';

test.each([
  ["sed -n '1,80p' docs/a.md", ['docs/a.md']],
  ['ls && cat "my notes/a.md" b.md | head -20', ['my notes/a.md', 'b.md']],
  ['cd docs; nl -ba a.md; cat /tmp/b.md', ['docs/a.md', '/tmp/b.md']],
  ['Get-Content -Raw AGENTS.md', ['AGENTS.md']],
  ['git mv a.md b.md', []],
  ["sed -i 's/a/b/' a.md", []],
  ["cat > a.md <<'END'\ncat b.md\nEND", []],
  ['echo "first; cat a.md"', []],
])('%j shows %j', (commandLine, files) => {
  expect(filesShownBy(commandLine).filter((path) => path.endsWith('.md'))).toEqual(files);
});
