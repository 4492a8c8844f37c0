import { expect, test } from 'vitest';
import { parseNote } from '../../document/notes/note';
import { Subjects } from './subjects';

const commit = (message, index, parents = ['a']) => ({ sha: String(index), message, parents, time: 0 });
const BUSY = Array.from({ length: 40 }, (_, index) => `Restyle the orders page, part ${index}`);

async function sharedWords(title, message, parents) {
  const own = commit(message, 'own', parents);
  const subjects = await Subjects.of([own, ...BUSY.map((one, index) => commit(one, index))], () => undefined);
  return subjects.likeness(parseNote('a.md', `# ${title}\n`, { done: [], dropped: [] }), own).words;
}

test.each([
  ['Retry failed payments', 'fix: a payment that fails is retried', ['retry', 'failed', 'payments']],
  ['Speed up parseOrder', 'Parse faster, for speed', ['speed', 'parse']],
  ['Größe prüfen', 'Größe Prüfen (#4)', ['größe', 'prüfen']],
  ['支付重试', '添加支付重试', ['支付', '付重', '重试']],
  ['Retry failed payments', 'Billing (#4)\n\n* Round VAT\n\n* Retry payments', ['retry', 'payments']],
  ['Add support for the scanner', 'Add support for the printer', []],
  ['Retry failed payments', 'Format payments in euros', []],
  ['Sort the orders page', 'Restyle the orders page', []],
])('the title %j and the message %j share %j', async (title, message, words) => {
  expect(await sharedWords(title, message)).toEqual(words);
});

test("a merge is read by its branch and its PR's title", async () => {
  const message = 'Merge pull request #4 from ana/retry\n\nFailed payments';
  expect(await sharedWords('Retry failed payments', message, ['a', 'b'])).toHaveLength(3);
});
