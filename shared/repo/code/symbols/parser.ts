import { brotliDecompressSync } from 'node:zlib';
import runtime from 'embedded:web-tree-sitter/web-tree-sitter.wasm';
import { Language, Parser, type TreeCursor } from 'web-tree-sitter';
import type { Steps } from '../../../base/pace';
import { Syntax } from './syntax';

const IGNORED = /comment$|^line_continuation$/;

const NODES_IN_STEP = 2000;
const WARM_UP_LENGTH = 4000;

let started: Promise<void> | undefined;

function unpack(embedded: string): Buffer {
  return brotliDecompressSync(Buffer.from(embedded, 'base64'));
}

async function start(): Promise<void> {
  // Without `locateFile`, tree-sitter builds a URL for the file, even though it was given the bytes.
  await Parser.init({ wasmBinary: unpack(runtime), locateFile: (name: string) => name });
}

export async function loadParser(grammar: string): Promise<(text: string) => Steps<Syntax>> {
  await (started ??= start());
  const language = await Language.load(unpack(grammar));
  const parser = new Parser().setLanguage(language);
  let isWarm = false;
  return function* (text) {
    // A parse cannot be paused, and the first one also compiles the grammar. So that one gets a short text.
    if (!isWarm && text.length > WARM_UP_LENGTH) {
      isWarm = true;
      parser.parse(text.slice(0, WARM_UP_LENGTH))?.delete();
      yield;
    }
    const tree = parser.parse(text);
    if (!tree) throw new Error('The parser gave no syntax tree.');
    const cursor = tree.walk();
    try {
      return yield* copyTree(cursor, text);
    } finally {
      cursor.delete();
      tree.delete();
    }
  };
}

function* copyTree(cursor: TreeCursor, source: string): Steps<Syntax> {
  const read = (parent?: Syntax): Syntax => {
    const { nodeType, nodeIsNamed, currentFieldName, startIndex, endIndex } = cursor;
    return new Syntax(source, parent, nodeType, nodeIsNamed, currentFieldName ?? '', startIndex, endIndex);
  };
  const root = read();
  let parent = root;
  let covered = root.start;

  // A grammar may give some text no node, such as the separator in Rust's `$(...),*`.
  const coverUpTo = (end: number): void => {
    const text = source.slice(covered, end).replaceAll('\\\n', '').trim();
    if (text) parent.add(new Syntax(source, parent, text, false, '', covered, end));
    covered = end;
  };

  for (let more = cursor.gotoFirstChild(), count = 0; more; count++) {
    if (count % NODES_IN_STEP === 0) yield;
    const node = read(parent);
    coverUpTo(node.start);
    if (!(node.named && IGNORED.test(node.type))) {
      parent.add(node);
      if (cursor.gotoFirstChild()) {
        parent = node;
        continue;
      }
    }
    covered = node.end;
    while (!(more = cursor.gotoNextSibling()) && parent.parent) {
      coverUpTo(parent.end);
      cursor.gotoParent();
      parent = parent.parent;
    }
  }
  return root;
}
