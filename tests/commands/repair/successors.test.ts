import { describe, expect, test } from 'vitest';
import { creation, write } from '../../helpers/cli';
import { codeOf, deleted, expectVerdicts } from '../../helpers/references';
import { GitRepo } from '../../helpers/repo';

/** Each row is a reference, and the successor that it must have. Null says that it must be reported without one. */
const expectSuccessors = (rows, code, ...changes) =>
  expectVerdicts(
    rows.map(([text, next], n) => [
      `docs/${n}.md`,
      `Use \`${text}\`.`,
      `${text} ${next ? `moved ${next}` : 'gone'}`,
    ]),
    code,
    ...changes,
  );

describe('a name', () => {
  const tool = (name, about) => `register({\n  id: 1,\n  name: '${name}',\n  about: '${about}',\n});\n`;

  test('is not succeeded by another declaration of the same shape', async () => {
    const broken = await expectSuccessors(
      ['deleteUser', 'MAX_RETRIES', 'CACHE_TTL', 'openCart', 'drop_table', 'FaxQueue', 'eraseAll'].map(
        (name) => [name],
      ),
      {
        'src/users.ts': 'export function deleteUser(id: string) {\n  return db.users.delete(id);\n}\n',
        'src/index.ts': "export { deleteUser } from './users';\n",
        'src/limits.ts': 'export const MAX_RETRIES = 3;\nexport const CACHE_TTL = 60 * 60 * 1000;\n',
        'src/cart.ts': "export function openCart() {\n  throw new Error('not written yet');\n}\n",
        'src/db.py': 'def drop_table(name):\n    pass\n',
        'src/queue.ts': 'export class FaxQueue {\n  pages = [];\n  dial(number) {}\n}\n',
        'src/all.ts': 'export function eraseAll(id) {}\n',
        'src/nightly.ts': 'function nightly(id) {\n  eraseAll(id);\n}\n',
      },
      {
        'src/users.ts': 'export function sendInvoice(id: string) {\n  return mailer.invoices.send(id);\n}\n',
        'src/index.ts': "export { sendInvoice } from './users';\n",
        'src/limits.ts': 'export const MAX_WORKERS = 3;\nexport const LOGIN_AGE = 60 * 60 * 1000;\n',
        'src/cart.ts': "export function payBill() {\n  throw new Error('not written yet');\n}\n",
        'src/db.py': 'def send_mail(name):\n    pass\n',
        'src/queue.ts': 'export class TaxRates {\n  byLand = new Map();\n}\n',
        'src/all.ts': 'export function greetAll(id) {}\n',
        'src/nightly.ts': null,
        'src/welcome.ts': 'function welcome(id) {\n  greetAll(id);\n}\n',
      },
    );
    expect(broken.find(({ text }) => text === 'MAX_RETRIES').guess).toBe('MAX_WORKERS');
  });

  test('is not succeeded by one made from the same pattern, or that took its place in a list', async () => {
    const fn = (name, body) => `export function ${name}(id) {\n  ${body}\n}\n`;
    const guarded = (work) =>
      `const user = await db.users.find(id);\n  if (!user) throw new Error('No');\n  ${work}(user);`;
    const code = ([guard, route, variable, type, logger, handler, tested], [work, address, job]) => ({
      'a.ts': fn(guard, guarded(work)),
      'b.ts': fn(route, `return api.post('${address}', { id });`),
      'c.ts': `export const ${variable} = process.env.${variable} ?? '';\n`,
      'd.ts': `export interface ${type} {\n  id: string;\n  name: string;\n}\n`,
      'e.ts': fn(logger, 'console.log(id);'),
      'f.ts': fn(handler, `${job}();`) + fn(tested, `return ${job};`),
      'routes.ts': `const handlers = [\n  first,\n  wrap(${handler}),\n  last,\n];\n`,
      'tests/f.test.ts': `expect(typeof ${tested}).toBe('function');\n`,
    });
    const before = ['deleteUser', 'dropCart', 'API_HOST', 'FaxOptions', 'banGuest', 'purgeLogs', 'wipeDisk'];
    const after = ['inviteUser', 'payBill', 'DB_PASS', 'TaxPayer', 'greetAll', 'listOrders', 'makeTea'];
    await expectSuccessors(
      before.map((name) => [name]),
      code(before, ['db.remove', '/cart/drop', 'clear']),
      code(after, ['db.invite', '/bill/pay', 'boil']),
    );
  });

  test('is succeeded by the one that its file is now named for, or that only gained words in its place', async () => {
    const fileOf = (name, topic, about) =>
      `${codeOf(topic)}export default {\n  name: '${name}',\n  about: '${about}',\n};\n`;
    const limits = (workers, sessions) =>
      `LIMITS = {\n    "FIRST": 1,\n    "${workers}": 15,\n    "${sessions}": 3,\n    "LAST": 2,\n}\n`;
    await expectSuccessors(
      [
        ['test_simulator', 'test_sim'],
        ['boot_simulator', 'start_sim'],
        ['MAX_WORKERS', 'MAX_PAGE_WORKERS'],
        ['MAX_SESSIONS'],
      ],
      {
        'tools/test_simulator.ts': fileOf('test_simulator', 'testing', 'Tests it'),
        'tools/boot_simulator.ts': fileOf('boot_simulator', 'booting', 'Boots it'),
        'limits.py': limits('MAX_WORKERS', 'MAX_SESSIONS'),
      },
      {
        tools: null,
        'tools/test_sim.ts': fileOf('test_sim', 'testing', 'Runs the tests'),
        'tools/start_sim.ts': fileOf('start_sim', 'booting', 'Starts it'),
        'limits.py': limits('MAX_PAGE_WORKERS', 'MAX_RETRIES'),
      },
    );
  });

  test('is not succeeded by one of another type that is passed on in the same places', async () => {
    const code = (name, type) => ({
      'panel.tsx': `export interface Props {\n  title: string;\n  ${name}: ${type};\n}\n`,
      'page.tsx': `const page = <Panel title={title} ${name}={props.${name}} />;\n`,
      'side.tsx': `const side = <Panel title={label} ${name}={side.${name}} />;\n`,
    });
    const before = code('onToggleScroll', '() => void');
    await expectSuccessors([['onToggleScroll']], before, code('onSortChange', '(order: Order) => void'));
    await expectSuccessors([['onToggleScroll', 'onFollow']], before, code('onFollow', '() => void'));
  });

  test('is not succeeded by the new name of a field that another type had too, and lost before', async () => {
    const props = (type, field) =>
      `export interface ${type} {\n  title: string;\n${field}  size: number;\n}\n`;
    const log = (name) => ({
      'log.ts': props('Log', `  ${name}: boolean;\n`),
      'page.ts': `if (log.${name} && isOpen) drawButton(log);\n`,
    });
    const code = { ...log('canClearHistory'), 'tasks.ts': props('Tasks', '  canClearHistory: boolean;\n') };
    const [drop, rename] = [{ 'tasks.ts': props('Tasks', '') }, log('canClearLog')];
    await expectSuccessors([['canClearHistory']], code, drop, rename);
    await expectSuccessors([['canClearHistory', 'canClearLog']], log('canClearHistory'), rename);
  });

  test('is not succeeded by a private one, and a variable that keeps its prefix is surely the project’s', async () => {
    const code = (name, variable) => ({
      'a.py': `def ${name}(query):\n    return index.find(query, depth=3)\n`,
      'b.ts': `start();\nconst address = process.env.${variable} ?? fallbackAddress;\nlisten(address);\n`,
    });
    await expectSuccessors(
      [['deep_search'], ['SHOP_BOT_URL', 'SHOP_SERVER_URL']],
      code('deep_search', 'SHOP_BOT_URL'),
      code('_deep_search', 'SHOP_SERVER_URL'),
    );
  });

  test('is succeeded by one with a like body, or that its call sites changed to', async () => {
    const code = ([first, second, limit, tested, python, registered]) => ({
      'src/a.ts':
        `export function ${first}(id) {\n  return db.users.delete(id);\n}\n\n` +
        `export function ${second}(id) {\n  return mailer.invoices.send(id);\n}\n`,
      'src/limits.ts': `export const ${limit} = 3;\n`,
      'src/retry.ts': `while (tries < ${limit}) attempt();\n`,
      'src/b.ts': `export function ${tested}() {}\n`,
      'tests/b.test.ts': `expect(${tested}()).toBe(1);\n`,
      'src/c.py': `class Cart:\n    def ${python}(self, rate: int) -> int:\n        return self.net * rate\n`,
      'src/tools.ts': tool(registered, 'Lists the orders'),
    });
    const before = ['deleteUser', 'mailBill', 'MAX_RETRIES', 'firstOne', 'with_tax', 'list_orders'];
    const after = ['eraseAccount', 'sendInvoice', 'ATTEMPT_LIMIT', 'numberOne', 'gross_price', 'show_sales'];
    await expectSuccessors(
      before.map((name, n) => [name, after[n]]),
      code(before),
      code(after),
    );
  });
});

test('a registered name is succeeded by a like one that also took its place in a list', async () => {
  const code = (listed, unlisted, other) => ({
    'src/tools.ts': [listed, unlisted]
      .map((name) => `add({\n  about: '${name.length}',\n  toolName: '${name}',\n});\n`)
      .join(''),
    'tests/tools.test.ts': `expect(names).toEqual([\n  'first',\n  '${listed}',\n  'last',\n  '${other}',\n]);\n`,
  });
  await expectSuccessors(
    [['get_completion_guide', 'get_closing_guide'], ['drop_table']],
    code('get_completion_guide', 'drop_table', 'drop_table'),
    code('get_closing_guide', 'send_mail', 'send_mail'),
  );
});

test('a variable that only gained or lost words is certain, and one that gave way to another is likely', async () => {
  const code = (own, other) => ({
    'src/a.ts': `if (getenv('${own}')) skip(cleanup, worktrees);\n\nconnect(client, getenv('${other}'));\n`,
  });
  await expectVerdicts(
    [
      ['own.md', 'Set `SKIP_ORPHAN_CLEANUP`.', 'SKIP_ORPHAN_CLEANUP moved SKIP_CLEANUP'],
      ['other.md', 'Set `ACME_API_KEY`.', 'ACME_API_KEY moved OTHER_API_KEY?'],
    ],
    code('SKIP_ORPHAN_CLEANUP', 'ACME_API_KEY'),
    code('SKIP_CLEANUP', 'OTHER_API_KEY'),
  );
});

test('a script is succeeded only by one that does the same work', async () => {
  const manifest = (scripts) => JSON.stringify({ scripts });
  const rules = (names, need) =>
    `${names[0]}: ${need}\n\t./deploy.sh\n${names[1]}:\n\t./run.sh $@\n${names[2]}: tools ## Help\n\tmkdocs build\n`;
  await expectSuccessors(
    [
      ['npm run fax'],
      ['npm run sweep'],
      ['npm run staging'],
      ['npm run lint', 'npm run style'],
      ['npm run greet', 'npm run hello'],
      ['make staging'],
      ['make north'],
      ['make docs', 'make site'],
    ],
    {
      'package.json': manifest({
        fax: 'echo todo',
        sweep: 'echo "Error: no test; sorry" && exit 1',
        prestaging: 'use staging',
        staging: 'deploy',
        lint: 'eslint .',
        greet: 'echo hello > greeting.txt',
      }),
      Makefile: rules(['staging', 'north', 'docs'], 'test-keys'),
    },
    {
      'package.json': manifest({
        tax: 'echo todo',
        mail: 'echo "Error: no test; sorry" && exit 1',
        prelive: 'use live',
        live: 'deploy',
        style: 'eslint .',
        hello: 'echo hello > greeting.txt',
      }),
      Makefile: rules(['live', 'south', 'site'], 'live-keys'),
    },
  );
});

describe('a heading', () => {
  const page = (headings) =>
    headings.map((words, n) => `## ${words}\n\nThis is part ${n} of it.\n`).join('\n');

  test('that got another number takes the number in its links’ labels along', async () => {
    const links = (rows) => rows.map(([label, anchor]) => `- [${label}](guide.md#${anchor})\n`).join('');
    const rows = [
      ['5. Release', '5-release', '6. Release', '6-release'],
      ['**step 5**', '5-release', '**step 6**', '6-release'],
      ['the release', '5-release', 'the release', '6-release'],
      ['all 7 checks', '5-release', 'all 7 checks', '6-release'],
      ['§2.9', '29-node-20', '§2.10', '210-node-20'],
      ['Node 20', '29-node-20', 'Node 20', '210-node-20'],
      ['8. Undo', '8-undo', 'Undo', 'undo'],
    ];
    const repo = new GitRepo();
    repo.commit('Start', {
      'guide.md': page(['5. Release', '2.9 Node 20', '8. Undo']),
      'README.md': links(rows),
    });
    repo.commit('Renumber', { 'guide.md': page(['6. Release', '2.10 Node 20', 'Undo']) });
    await write(repo, 'repair');
    expect(repo.read('README.md')).toBe(links(rows.map((row) => row.slice(2))));
  });

  test('is not succeeded by another whose section is as empty', async () => {
    await expectVerdicts(
      [
        [
          'README.md',
          '[a](a.md#fax) [b](a.md#old-risks)',
          'a.md#fax gone',
          'a.md#old-risks moved a.md#risks',
        ],
      ],
      { 'a.md': '## Fax\n\nTBD\n\n## Old risks\n\nNone yet.\n' },
      { 'a.md': '## Tax\n\nTBD\n\n## Risks\n\nNone yet.\n' },
    );
  });
});

describe('a file', () => {
  const LICENCE = `/*\n${Array.from({ length: 15 }, (_, n) => ` * Copyright Acme, under clause ${n} of the licence.\n`).join('')} */\n`;
  const SETTINGS = '{\n  "compilerOptions": { "strict": true }\n}\n';

  test('is not succeeded by one with which it shares only a licence, boilerplate or settings', async () => {
    const scaffold = (name) => `${codeOf('usual')}export const ${name} = true;\n`;
    const before = {
      'src/fax.ts': `${LICENCE}export const dial = 1;\n`,
      'src/blank.ts': LICENCE,
      'jobs/sweep.ts': scaffold('sweeps'),
      'auth/__init__.py': '',
      'auth/login.py': codeOf('login'),
      'web/tsconfig.json': SETTINGS,
      'web/page.ts': codeOf('page'),
    };
    await expectSuccessors(
      [
        ['src/fax.ts'],
        ['src/blank.ts'],
        ['jobs/sweep.ts'],
        ['auth/'],
        ['auth/__init__.py'],
        ['web/'],
        ['web/tsconfig.json'],
      ],
      { ...before, 'jobs/other.ts': `${scaffold('others')}${codeOf('more')}` },
      {
        ...deleted(before),
        'src/tax.ts': `${LICENCE}export const rate = 19;\n`,
        'src/void.ts': LICENCE,
        'jobs/greet.ts': `${scaffold('greets')}const greeting = 'Good morning, and welcome to the shop';\n`,
        'billing/__init__.py': '',
        'billing/invoice.py': codeOf('invoice'),
        'api/tsconfig.json': SETTINGS,
        'api/route.ts': codeOf('route'),
      },
    );
  });

  test('is not succeeded by one that only opens, re-exports or was scaffolded alike', async () => {
    const script = (work) => `#!/bin/sh\nset -euo pipefail\ncd "$(dirname "$0")"\n${work}\n`;
    const files = (name) => ({
      [`bin/${name}.sh`]: script(name),
      [`types/${name}.ts`]: 'export {};\n',
      [`jobs/${name}.ts`]: codeOf('job'),
      [`${name}/index.ts`]: "export * from './main';\n",
      [`${name}/LICENSE`]: 'Anyone may use this.\n'.repeat(80),
      [`${name}/main.ts`]: codeOf(name),
      [`plugins/${name}/plugin.ts`]: `${codeOf('scaffold')}export const id = '${name}';\n`,
    });
    const usual = { 'jobs/other.ts': codeOf('job'), 'plugins/other/plugin.ts': codeOf('scaffold') };
    await expectSuccessors(
      [...Object.keys(files('fax')), 'fax/', 'plugins/fax/'].map((path) => [path]),
      { ...files('fax'), ...usual },
      { ...deleted(files('fax')), ...files('tax') },
    );
  });

  test('without content of its own moves along with its folder', async () => {
    const files = (folder) => ({
      [`${folder}/__init__.py`]: '',
      [`${folder}/tsconfig.json`]: SETTINGS,
      [`${folder}/login.py`]: LICENCE + codeOf('login'),
    });
    await expectSuccessors(
      ['', '__init__.py', 'tsconfig.json', 'login.py'].map((file) => [`auth/${file}`, `accounts/${file}`]),
      { ...files('auth'), 'auth/unused.py': codeOf('unused') },
      { auth: null, ...files('accounts') },
    );
  });

  test('in another language is a guess, and one in another dialect needs the same words', async () => {
    const before = {
      'src/tool.ts': codeOf('tool'),
      'bin/sync.sh': codeOf('sync'),
      'src/Cart.java': codeOf('cart'),
      'src/sum.js': 'export function sum(first, second) {\n  return first+second\n}\n',
      'src/other.js': codeOf('other'),
    };
    const broken = await expectSuccessors(
      [['src/tool.ts'], ['bin/sync.sh'], ['src/Cart.java'], ['src/sum.js', 'src/sum.ts'], ['src/other.js']],
      before,
      {
        ...deleted(before),
        'src/tool.json': '{ "name": "tool" }\n',
        'bin/sync.py': 'print("in step")\n',
        'src/Cart.kt': `${codeOf('cart')}val more = 1\n`,
        'src/sum.ts': 'export function sum(first: number, second: number) {\n  return first + second;\n}\n',
        'src/other.ts': codeOf('unrelated'),
      },
    );
    expect(broken.flatMap(({ guess }) => guess ?? [])).toEqual([
      'src/tool.json',
      'bin/sync.py',
      'src/Cart.kt',
      'src/other.ts',
    ]);
  });

  test('that was split as it moved is a guess, also where one half keeps its name or moves again', async () => {
    const [a, b, c, d] = ['a', 'b', 'c', 'd'].map((name) => codeOf(`${name}Part`));
    await expectSuccessors(
      [['src/both.ts'], ['src/whole.ts']],
      { 'src/both.ts': a + b, 'src/whole.ts': c + d },
      {
        src: null,
        'lib/both.ts': a,
        'lib/rest.ts': b,
        'lib/one.ts': `${c}const more = 1;\n`,
        'lib/two.ts': d,
      },
      { 'lib/one.ts': null, 'core/one.ts': `${c}const more = 1;\n` },
    );
  });

  test('that gave a good part to several small files is a guess', async () => {
    const [a, b, c, d, e, f] = ['a', 'b', 'c', 'd', 'e', 'f'].map((name) => codeOf(`${name}Part`));
    await expectSuccessors(
      [['src/client.ts']],
      { 'src/client.ts': a + b + c + d + e + f },
      { src: null, 'lib/session.ts': a + b + c + d, 'lib/calls.ts': e, 'lib/transport.ts': f },
    );
  });

  test('that went into an archive, or whose name a folder has taken, is a guess', async () => {
    await expectSuccessors(
      [['bin/setup.sh'], ['app/server.py']],
      { 'bin/setup.sh': codeOf('setup'), 'app/server.py': codeOf('serve') },
      {
        bin: null,
        app: null,
        'archive/setup.sh': codeOf('setup'),
        'app/server_impl.py': codeOf('serve'),
        'app/server/main.py': codeOf('main'),
      },
    );
  });

  test('is known by its folder among copies, and by its name where it grew or was edited', async () => {
    const lines = (name, count) =>
      Array.from({ length: count }, (_, n) => `const ${name}${n} = 'some value';\n`).join('');
    const edited = (name, kept) => lines(name, kept) + lines(`${name}New`, 100 - kept);
    await expectSuccessors(
      [
        ['art/logo.txt', 'art/mark.txt'],
        ['old/grown.ts', 'new/grown.ts'],
        ['old/poured.ts'],
        ['src/cache.ts', 'src/cache-pattern.ts'],
        ['src/user-create.ts'],
      ],
      {
        'art/logo.txt': lines('logo', 60),
        'old/grown.ts': lines('grown', 10),
        'old/poured.ts': lines('poured', 10),
        'src/cache.ts': lines('cache', 100),
        'src/user-create.ts': lines('user', 100),
      },
      {
        art: null,
        old: null,
        src: null,
        'app/icon.txt': lines('logo', 60),
        'art/mark.txt': lines('logo', 60),
        'new/grown.ts': lines('grown', 80),
        'new/all.ts': lines('poured', 80),
        'src/cache-pattern.ts': edited('cache', 47),
        'src/user-delete.ts': edited('user', 47),
      },
    );
  });

  test('that kept its words but not its lines has moved, if its mentions or its folder went the same way', async () => {
    const text = (topic, word) =>
      Array.from({ length: 12 }, (_, n) => `${word}.${topic}Step${n}(${topic}Value${n});\n`).join('');
    await expectSuccessors(
      [
        ['bin/diagnose.ts', 'bin/doctor.ts'],
        ['jobs/sweep.ts'],
        ['mail/fax.ts'],
        ['src/clients/factory.ts', 'src/providers/factory.ts'],
        ['src/alone/pool.ts'],
      ],
      {
        'bin/diagnose.ts': text('check', 'diagnosis'),
        'jobs/sweep.ts': text('clean', 'sweeper'),
        'mail/fax.ts': text('dial', 'fax'),
        'src/clients/factory.ts': text('make', 'client'),
        'src/clients/http.ts': codeOf('http'),
        'src/alone/pool.ts': text('lend', 'old'),
        'build.sh': 'bundle bin/diagnose.ts\nbundle mail/fax.ts\n',
      },
      {
        bin: null,
        jobs: null,
        mail: null,
        src: null,
        'bin/doctor.ts': text('check', 'doctor'),
        'jobs/purge.ts': text('clean', 'purger'),
        'mail/tax.ts': text('rate', 'tax'),
        'src/providers/factory.ts': text('make', 'provider'),
        'src/providers/http.ts': codeOf('http'),
        'src/other/pool.ts': text('lend', 'next'),
        'build.sh': 'bundle bin/doctor.ts\nbundle mail/tax.ts\n',
      },
    );
  });

  test('leaves its folder the same where both were respelt', async () => {
    const files = (folder, names) =>
      Object.fromEntries(names.map((name, n) => [`src/${folder}/${name}.ts`, codeOf(`part${n}x`)]));
    await expectSuccessors(
      [['src/tree-walk/', 'src/treeWalk/']],
      files('tree-walk', ['load', 'c', 'go', 'rust']),
      {
        src: null,
        ...files('treeWalk', ['load', 'queryC', 'queryGo', 'queryRust']),
      },
    );
  });

  test('that was copied to two folders went with the rest of its own', async () => {
    await expectSuccessors(
      [['web/logo.ts', 'apps/shop/logo.ts'], ['alone/icon.ts']],
      { 'web/logo.ts': codeOf('logo'), 'web/page.ts': codeOf('page'), 'alone/icon.ts': codeOf('icon') },
      {
        web: null,
        alone: null,
        'apps/admin/logo.ts': codeOf('logo'),
        'apps/admin/icon.ts': codeOf('icon'),
        'apps/shop/logo.ts': codeOf('logo'),
        'apps/shop/icon.ts': codeOf('icon'),
        'apps/shop/page.ts': codeOf('page'),
      },
    );
  });

  test('is found among many that are identical', async () => {
    const files = (top) =>
      Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`${top}/${n}/a.ts`, codeOf('a')]));
    const repo = new GitRepo();
    repo.commit('Start', { ...files('old'), 'README.md': 'See `old/7/a.ts` in `old/`.\n' });
    repo.commit('Move', { old: null, ...files('new') });
    const { broken } = (await creation(repo, 'check')).data;
    expect(broken.map(({ successor }) => successor)).toEqual(['new/7/a.ts', 'new/']);
  });
});
