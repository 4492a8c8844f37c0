import { onTestFinished } from 'vitest';
import { Editor } from '../helpers/editor.mjs';
import { GitRepo } from '../helpers/repo';

export const ORDERS = [
  'export function loadOrders(customer) {',
  '  return database.select("orders").where({ customer }).orderBy("date");',
  '}',
  'export function saveOrders(orders) {',
  '  return database.transaction(() => orders.map((order) => database.insert("orders", order)));',
  '}',
  '',
].join('\n');

export const GUIDE = '# Guide\n\nStart in `src/orders.ts`, which has `saveOrders`.\n';

export async function startEditor(place, options = {}) {
  const editor = await Editor.start({ cwd: place.path, ...options });
  onTestFinished(() => editor.stop());
  return editor;
}

export function shop(files = {}) {
  const repo = new GitRepo();
  repo.commit('Start', { 'AGENTS.md': GUIDE, 'src/orders.ts': ORDERS, ...files });
  return { repo, guide: repo.at('AGENTS.md') };
}

export const moveOrders = (repo, message = 'Move the orders') =>
  repo.commit(message, { 'src/orders.ts': null, 'src/shop/sales.ts': ORDERS });

/** Waits until exactly these texts are underlined. */
export const underlined = (editor, file, ...texts) =>
  editor.diagnostics(
    file,
    (found) => JSON.stringify(found.map(({ text }) => text)) === JSON.stringify(texts),
  );
