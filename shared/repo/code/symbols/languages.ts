import { once } from '../../../base/once';
import type { Dialect } from './dialect';
import type { Outliner } from './outline';

type Load = () => Promise<Outliner>;

function code(grammar: () => Promise<{ default: string }>, rules: () => Promise<{ dialect: Dialect }>): Load {
  return once(async () => {
    const [{ codeOutliner }, wasm, { dialect }] = await Promise.all([import('./code'), grammar(), rules()]);
    return codeOutliner(wasm.default, dialect);
  });
}

const script = (): Promise<{ dialect: Dialect }> => import('./dialects/script');

const LANGUAGES: readonly (readonly [RegExp, Load])[] = [
  [
    /\.[mc]?ts$/i,
    code(() => import('embedded:@vscode/tree-sitter-wasm/wasm/tree-sitter-typescript.wasm'), script),
  ],
  [/\.tsx$/i, code(() => import('embedded:@vscode/tree-sitter-wasm/wasm/tree-sitter-tsx.wasm'), script)],
  [
    /\.([mc]?js|jsx)$/i,
    code(() => import('embedded:@vscode/tree-sitter-wasm/wasm/tree-sitter-javascript.wasm'), script),
  ],
  [
    /\.pyi?$/i,
    code(
      () => import('embedded:@vscode/tree-sitter-wasm/wasm/tree-sitter-python.wasm'),
      () => import('./dialects/python'),
    ),
  ],
  [
    /\.go$/i,
    code(
      () => import('embedded:@vscode/tree-sitter-wasm/wasm/tree-sitter-go.wasm'),
      () => import('./dialects/go'),
    ),
  ],
  [
    /\.rs$/i,
    code(
      () => import('embedded:@vscode/tree-sitter-wasm/wasm/tree-sitter-rust.wasm'),
      () => import('./dialects/rust'),
    ),
  ],
  [
    /\.java$/i,
    code(
      () => import('embedded:@vscode/tree-sitter-wasm/wasm/tree-sitter-java.wasm'),
      () => import('./dialects/java'),
    ),
  ],
  [/\.(md|markdown)$/i, once(async () => (await import('./markdown')).outlineMarkdown)],
];

/** Gives null for a language whose symbols are not read. Each parser is loaded once, when it is first needed. */
export async function loadOutliner(path: string): Promise<Outliner | null> {
  const load = LANGUAGES.find(([extension]) => extension.test(path))?.[1];
  return load ? load() : null;
}
