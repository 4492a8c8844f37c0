import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { creation } from '../helpers/cli';
import { conversation } from '../helpers/hosts';
import { daysAgo, GitRepo, note, scratch } from '../helpers/repo';

// `.ci/other-systems reftable` runs these on a git that has the format, which came with 2.45.
const isKnown = String(spawnSync('git', ['init', '-h']).stdout).includes('ref-format');

describe.runIf(isKnown || process.env.OBSX_REQUIRE_REFTABLE)('in a repo whose refs are in a reftable', () => {
  function shop() {
    const folder = scratch();
    expect(spawnSync('git', ['init', '-q', '-b', 'main', '--ref-format=reftable', folder]).status).toBe(0);
    const repo = new GitRepo(folder);
    repo.commit('Start', {
      'AGENTS.md': 'Exports are in `src/csv.ts`.\n',
      'src/csv.ts': 'export const csv = 1;\n',
      'Backlog/a.md': note({ id: 'ERP-1', last_touched: daysAgo(1) }, '# Fix login\n'),
      'Backlog/b.md': note({ id: 'ERP-2', last_touched: daysAgo(1) }, '# Quote commas\n'),
    });
    return repo;
  }

  test('stop does not blame the agent for a switch, and names what it broke', async () => {
    const repo = shop();
    repo.git('switch', '-qc', 'other');
    repo.commit('Remove the export', { 'src/csv.ts': null });
    repo.git('switch', '-q', 'main');
    const chat = conversation(repo);
    await chat.start();
    repo.git('switch', '-q', 'other');
    expect(await chat.stop()).toBeNull();
    repo.git('switch', '-q', 'main');
    await chat.stop();
    repo.commit('Remove it here', { 'src/csv.ts': null });
    expect(await chat.stop()).toContain('AGENTS.md:1');
  });

  test("the pack is about the branch's item, and the audit names the branch", async () => {
    const repo = shop();
    repo.git('switch', '-qc', 'erp-2-quote-commas');
    expect(await conversation(repo).start()).toMatch(/## Chosen item\s+[^\n]*ERP-2/);
    expect((await creation(repo, 'freshness-audit')).data.repos).toMatchObject([
      { branch: 'erp-2-quote-commas' },
    ]);
  });
});
