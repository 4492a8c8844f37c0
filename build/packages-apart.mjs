/**
 * Two packages are kept out of the chunks, each in a file of its own. Returns the plugin that leaves them out,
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
      // Many runs parse no Markdown. Parsing is synchronous, so the source cannot put the package off with `import()`.
      build.onResolve({ filter: /^markdown-it$/ }, ({ path }) => ({ path, namespace: 'on-first-use' }));
      build.onResolve({ filter: /./, namespace: 'on-first-use' }, ({ path }) => ({ path, external: true }));
      build.onLoad({ filter: /./, namespace: 'on-first-use' }, () => ({
        contents: `export default function (options) { return new (require('./markdown-it.js').default)(options); }`,
      }));
    },
  };
  const sources = () => ({
    'mcp-sdk.js': [...sdkModules]
      .sort()
      .map((path) => `export * from '${path}';`)
      .join(''),
    'markdown-it.js': "export { default } from 'markdown-it';",
  });
  return { plugin, sources };
}
