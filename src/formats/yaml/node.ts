// The text is first read into a tree, because what a plain scalar means depends on where an alias puts it.

interface Located {
  /** Offset in the text, for messages. */
  at: number;
  /** A core tag less its `!!`, or `!` alone. */
  tag: string | undefined;
}

export interface ScalarNode extends Located {
  kind: "scalar";
  text: string;
  /** Written with no quotes and no `|` or `>`, so it can be a number, a boolean or null. */
  isPlain: boolean;
}

export interface ListNode extends Located {
  kind: "list";
  items: Node[];
}

export interface Entry {
  /** Where the key is written, which for an alias is not where its text is. */
  at: number;
  key: Node;
  value: Node;
}

export interface MapNode extends Located {
  kind: "map";
  entries: Entry[];
}

export type Node = ScalarNode | ListNode | MapNode;

export const scalarNode = (at: number, text: string, isPlain: boolean): ScalarNode => ({
  kind: "scalar",
  at,
  tag: undefined,
  text,
  isPlain,
});

export const emptyNode = (at: number): ScalarNode => scalarNode(at, "", true);
export const listNode = (at: number, items: Node[]): ListNode => ({ kind: "list", at, tag: undefined, items });
export const mapNode = (at: number, entries: Entry[]): MapNode => ({ kind: "map", at, tag: undefined, entries });

export interface Size {
  values: number;
  characters: number;
}

/** Until its node is complete, `size` is that of the document before it. Then it is the node's own. */
export interface Anchor {
  node: Node | undefined;
  size: Size;
}
