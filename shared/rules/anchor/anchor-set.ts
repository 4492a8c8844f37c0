import { once } from '../../base/once';
import { looseAnchor } from '../../document/conventions/slugs';

const folded = (anchor: string): string => anchor.normalize().toLowerCase();

/** The anchors of a page, in which a link's fragment is looked up at once. */
export class AnchorSet {
  private readonly exact: ReadonlyMap<string, string>;

  constructor(private readonly anchors: readonly string[]) {
    this.exact = new Map(anchors.map((anchor) => [folded(anchor), anchor]));
  }

  private readonly loose = once(
    () => new Map(this.anchors.toReversed().map((anchor) => [looseAnchor(anchor), anchor])),
  );

  /** GitHub puts `user-content-` before each id, and finds an anchor without it, in any letter case. */
  find(fragment: string): string | undefined {
    return this.exact.get(folded(fragment).replace(/^user-content-/, ''));
  }

  /** The anchor that another tool might spell so. Obsidian names a heading after those above it. */
  findLoosely(fragment: string): string | undefined {
    const spellings = [fragment, fragment.split('#').at(-1) ?? ''].map(looseAnchor);
    return this.find(fragment) ?? spellings.flatMap((one) => (one && this.loose().get(one)) || [])[0];
  }
}
