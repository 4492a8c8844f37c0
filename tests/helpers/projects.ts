import { join } from 'node:path';
import { daysAgo, Folder, GitRepo, note, scratch } from './repo';

export const CART =
  'export function addToCart(items: string[], sku: string) {\n  return [...items, sku];\n}\n';

/** A vault outside git, with the repos `api` and `web` beside it and in its settings. Both have a `src/cart.ts`. */
export function twoProjects(settings = { repos: { api: '../api', web: '../web' } }) {
  const root = scratch();
  const [api, web] = ['api', 'web'].map((name) => {
    const repo = new GitRepo(join(root, name));
    repo.commit(`Start ${name}`, { 'src/cart.ts': CART, [`src/${name}.ts`]: `export const ${name} = 1;\n` });
    return repo;
  });
  const vault = new Folder(join(root, 'vault'));
  if (settings) vault.configure(settings);
  return { root: new Folder(root), api, web, vault, at: ['--vault', vault.path] };
}

/** An open item that was written before the repos began. */
export const task = (fields = {}, body = '') =>
  note({ status: 'ready', created: daysAgo(6), ...fields }, body);
