import { relative, resolve, sep } from 'node:path';

/** What every command needs, and so does every hook that has a note to look at. */
const CORE = ['cli/open-workspace.ts', 'shared/commands/index.ts', 'shared/engine/run-check.ts'];
/** The modules that are loaded with `import()` before it is known whether the core is needed. */
const BEFORE_CORE = ['cli/main.ts', 'cli/hooks/agent.ts'];

/**
 * Keeps the core in one piece. esbuild cuts a chunk wherever two lazily loaded modules need different parts
 * of it, which would leave an audit to open some fifty small files. So each such module is made to ask for
 * the whole core, which has nearly always been loaded by then.
 */
export const coreInOneChunk = {
  name: 'core-in-one-chunk',
  setup(build) {
    build.onResolve({ filter: /^\./ }, async ({ path, kind, resolveDir }) => {
      if (kind !== 'dynamic-import') return undefined;
      const target = await build.resolve(path, { kind: 'import-statement', resolveDir });
      if (target.errors.length > 0) return { errors: target.errors };
      const file = relative('.', target.path).replaceAll(sep, '/');
      return BEFORE_CORE.includes(file) ? undefined : { path: file, namespace: 'with-core' };
    });
    build.onLoad({ filter: /./, namespace: 'with-core' }, ({ path }) => ({
      contents: `${CORE.map((file) => `import './${file}';`).join('')} export * from './${path}';`,
      resolveDir: resolve('.'),
    }));
  },
};
