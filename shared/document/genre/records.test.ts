import { expect, test } from 'vitest';
import { whyNotOurs } from './paths';
import { isRecordPath } from './records';

test.each([
  ['CHANGELOG.md', true],
  ['docs/release-notes-2.md', true],
  ['docs/archive/design.md', true],
  ['docs/plans/2026-03-01-export.md', true],
  ['docs/migration-guide.md', true],
  ['docs/test-report.md', true],
  ['SECURITY_AUDIT.md', true],
  ['memory-bank/progress.md', true],
  ['.github/RELEASE_v1.2.0.md', true],
  ['DEVLOG.md', true],
  ['RELEASE.md', false],
  ['book/src/SUMMARY.md', false],
  ['docs/shell-completion.md', false],
  ['docs/static-analysis.md', false],
  ['docs/database-migrations.md', false],
  ['src/reports/README.md', false],
  ['.claude/commands/write-report.md', false],
])('the document %s is a record: %s', (path, isRecord) => {
  expect(isRecordPath(path, false)).toBe(isRecord);
});

test.each([
  ['backlog/task-12-TEST-RESULTS.md', true],
  ['backlog/task-12-TYPES-VERIFICATION.md', true],
  ['backlog/task-12-export-the-report.md', false],
  ['backlog/2026-03-01.md', false],
])('the task %s is a record: %s', (path, isRecord) => {
  expect(isRecordPath(path, true)).toBe(isRecord);
});

test.each([
  ['third_party/lib/README.md', 'vendored'],
  ['_bmad/core/agent.md', 'vendored'],
  ['.claude/commands/speckit.plan.md', 'vendored'],
  ['tests/fixtures/a.md', 'fixture'],
  ['.specify/templates/plan.md', 'template'],
  ['.github/pull_request_template.md', 'template'],
  ['_bmad-output/architecture.md', null],
  ['openspec/specs/cart/spec.md', null],
])('%s is left out as %s', (path, reason) => {
  expect(whyNotOurs(path)).toBe(reason);
});
