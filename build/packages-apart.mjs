const forwarded = (names) =>
  names.map((name) => `export const ${name} = (...args) => load().${name}(...args);`).join('');

/**
 * A run that the cache serves parses no Markdown and no YAML, and most settings are plain JSON. Parsing is synchronous,
 * so the source cannot put these packages off with `import()`. Each is replaced by a stand-in, whose `load` reads the
 * package's file when it is first used.
 */
const ON_FIRST_USE = {
  'markdown-it': {
    file: 'markdown-it.js',
    standIn: 'export default function (options) { return new (load().default)(options); }',
  },
  'gray-matter': { file: 'gray-matter.js', standIn: 'export default (...args) => load().default(...args);' },
  yaml: {
    file: 'yaml.js',
    standIn: forwarded([
      'isAlias',
      'isCollection',
      'isMap',
      'isNode',
      'isScalar',
      'isSeq',
      'parseDocument',
      'visit',
    ]),
  },
  'jsonc-parser': {
    file: 'jsonc-parser.js',
    standIn: forwarded([
      'applyEdits',
      'createScanner',
      'findNodeAtLocation',
      'getNodeValue',
      'modify',
      'parseTree',
      'printParseErrorCode',
      'visit',
    ]),
  },
};

/**
 * Some packages are kept out of the chunks, in files of their own. Returns the plugin that leaves them out,
 * and a function that afterwards gives the source of each file, by its name.
 */
export function packagesApart() {
  const sdkModules = new Set();
  const plugin = {
    name: 'packages-apart',
    setup(build) {
      // The MCP SDK uses nearly all of zod. If it shared zod with the core, every command would load all that.
      build.onResolve({ filter: /^@modelcontextprotocol\/sdk\// }, ({ path }) => {
        sdkModules.add(path);
        return { path: './mcp-sdk.js', external: true };
      });
      const filter = new RegExp(`^(?:${Object.keys(ON_FIRST_USE).join('|')})$`);
      build.onResolve({ filter }, ({ path }) => ({ path, namespace: 'on-first-use' }));
      build.onResolve({ filter: /./, namespace: 'on-first-use' }, ({ path }) => ({ path, external: true }));
      build.onLoad({ filter: /./, namespace: 'on-first-use' }, ({ path }) => {
        const { file, standIn } = ON_FIRST_USE[path];
        return { contents: `let loaded; const load = () => (loaded ??= require('./${file}')); ${standIn}` };
      });
    },
  };
  const sources = () => ({
    'mcp-sdk.js': [...sdkModules]
      .sort()
      .map((path) => `export * from '${path}';`)
      .join(''),
    'markdown-it.js': "export { default } from 'markdown-it';",
    'gray-matter.js': "export { default } from 'gray-matter';",
    'yaml.js': "export * from 'yaml';",
    'jsonc-parser.js': "export * from 'jsonc-parser';",
  });
  return { plugin, sources };
}
