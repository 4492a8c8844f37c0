/** A node of a syntax tree, as plain data that outlives the parser's memory. Comments are left out. */
export class Syntax {
  readonly children: Syntax[] = [];
  /** Its place among its parent's children. */
  index = 0;

  constructor(
    readonly source: string,
    readonly parent: Syntax | undefined,
    /** The grammar's name for it. For a keyword or a punctuation mark, this is its text. */
    readonly type: string,
    /** It is false for keywords and punctuation. */
    readonly named: boolean,
    /** What it is to its parent, such as `name` or `body`. */
    readonly role: string,
    readonly start: number,
    readonly end: number,
  ) {}

  get text(): string {
    return this.source.slice(this.start, this.end);
  }

  get parts(): Syntax[] {
    return this.children.filter((child) => child.named);
  }

  get previous(): Syntax | undefined {
    return this.parent?.children[this.index - 1];
  }

  get next(): Syntax | undefined {
    return this.parent?.children[this.index + 1];
  }

  add(child: Syntax): void {
    child.index = this.children.push(child) - 1;
  }

  child(role: string): Syntax | undefined {
    return this.children.find((child) => child.role === role);
  }

  is(...types: string[]): boolean {
    return types.includes(this.type);
  }

  has(type: string): boolean {
    return this.children.some((child) => child.type === type);
  }

  without(...types: string[]): Syntax[] {
    return this.children.filter((child) => !types.includes(child.type));
  }

  /** The siblings of one type that stand right before it, such as its decorators. */
  leading(type: string): Syntax[] {
    const found: Syntax[] = [];
    for (let node = this.previous; node?.type === type; node = node.previous) found.push(node);
    return found.reverse();
  }
}

/** Lists `root` and all below it, in the order of the file. It uses a loop, as generated code can nest very deeply. */
export function descendants(root: Syntax, enter: (node: Syntax) => boolean = () => true): Syntax[] {
  const found: Syntax[] = [];
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    found.push(node);
    if (enter(node)) for (const child of [...node.children].reverse()) pending.push(child);
  }
  return found;
}

/** A set of node types, from a list with white space between them. */
export const types = (list: string): ReadonlySet<string> => new Set(list.trim().split(/\s+/));
