// The small repo that each editor opens.
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export const GUIDE = `# Working on the shop

- Sessions are made in \`src/auth/session.ts\`.
- Always go through \`createSession\`, which also sets the cookie.
- Prices are in cents. See [the tax rules](src/billing/tax.ts).
- Run \`npm run test\` before you commit.
`;

const FILES = {
  'package.json': '{ "name": "shop", "scripts": { "test": "node --test" } }\n',
  'src/auth/session.ts': `export function createSession(user, response) {
  const session = { user: user.id, expires: Date.now() + 30 * 60_000 };
  response.cookie('session', sign(session), { httpOnly: true });
  return session;
}
`,
  'src/billing/tax.ts': 'export const taxOf = (cents, rate) => Math.round((cents * rate) / 100);\n',
};

const GIT = 'git -c user.name=Test -c user.email=test@example.com';

/** The shell command of the commit that makes the guide wrong. */
export const OUTSIDE_COMMIT = `git mv src/auth src/login && ${GIT} commit -qm "Move sessions to the login module"`;

export function makeShop(folder, guide = GUIDE) {
  for (const [path, text] of Object.entries({ ...FILES, 'AGENTS.md': guide })) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  execFileSync('sh', ['-c', `git init -q -b main && git add -A && ${GIT} commit -qm Start`], { cwd: folder });
  return folder;
}

/** An environment in which an editor neither reads nor writes the user's own folders. */
export function environmentIn(home, ...bins) {
  const folders = ['CONFIG', 'DATA', 'STATE', 'CACHE'].map((kind) => [`XDG_${kind}_HOME`, join(home, kind)]);
  return {
    ...process.env,
    ...Object.fromEntries(folders),
    HOME: home,
    PATH: [...bins, process.env.PATH].join(':'),
  };
}
