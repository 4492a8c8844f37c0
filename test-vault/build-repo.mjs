// Builds the code repo that the sample notes are about. Its times and author are fixed, so its SHAs are too.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const repo = join(dirname(fileURLToPath(import.meta.url)), '.sample-repo');
let date = '2026-02-02T09:00:00Z';

function git(...args) {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('GIT_')));
  for (const role of ['AUTHOR', 'COMMITTER']) {
    Object.assign(env, {
      [`GIT_${role}_NAME`]: 'Sample',
      [`GIT_${role}_EMAIL`]: 'sample@example.com',
      [`GIT_${role}_DATE`]: date,
    });
  }
  execFileSync('git', args, {
    cwd: repo,
    env: { ...env, GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1' },
    stdio: 'pipe',
  });
}

/** Each file is its new text, or a function of its old text. */
function commit(day, message, files = {}) {
  date = `2026-${day}T09:00:00Z`;
  for (const [path, content] of Object.entries(files)) {
    const file = join(repo, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, typeof content === 'function' ? content(readFileSync(file, 'utf8')) : content);
  }
  git('add', '-A');
  git('commit', '-m', message);
}

rmSync(repo, { recursive: true, force: true });
mkdirSync(repo);
git('init');
git('symbolic-ref', 'HEAD', 'refs/heads/main');

commit('02-02', 'Start the order service', {
  'README.md': '# erp\n\nOrders, invoices and stock.\n',
  'src/auth/session.ts': `export const SESSION_MINUTES = 30;

export function refreshSession(session: { expires: number }, now: number) {
  return { ...session, expires: now + SESSION_MINUTES * 60_000 };
}
`,
  'src/orders/parse.ts': `export function parseOrder(line: string) {
  const [sku, quantity] = line.split(',');
  return { sku, quantity: Number(quantity) };
}

export function isBlank(line: string) {
  return line === '';
}
`,
  'src/export/csv.ts': `export function toCsv(rows: string[][]) {
  return rows.map((row) => row.join(',')).join('\\n');
}
`,
  'src/billing/vat.ts': `export function vatOf(netCents: number, rate: number) {
  return netCents * rate;
}
`,
  'src/stock/reserve.ts': `export function reserve(stock: number, wanted: number) {
  return Math.min(stock, wanted);
}
`,
});
commit('02-20', 'ERP-2 Round VAT for each line (#41)', {
  'src/billing/vat.ts': (text) => text.replace('netCents * rate', 'Math.round(netCents * rate)'),
});
commit('03-02', 'ERP-3 Add the credit note', {
  'src/billing/credit.ts': 'export const creditFor = (paidCents: number) => -paidCents;\n',
});
commit('03-10', 'Treat a line of spaces as blank', {
  'src/orders/parse.ts': (text) => text.replace("line === ''", "line.trim() === ''"),
});
git('checkout', '-b', 'pdf-invoices');
commit('03-11', 'ERP-9 Render invoices as PDF', { 'src/billing/pdf.ts': "export const PAGE_SIZE = 'A4';\n" });
git('checkout', 'main');
commit('03-13', 'Shorten sessions to 15 minutes', {
  'src/auth/session.ts': (text) => text.replace('= 30', '= 15'),
});
git('mv', 'src/export', 'src/reports');
commit('03-14', 'Move the exports in with the reports');
commit('03-15', 'Say how to run the service', {
  'README.md': (text) => `${text}\nStart it with npm start.\n`,
});
