import type { Rect } from '../pixels/rect.ts';

export const STATES = [
  'focusable',
  'focused',
  'disabled',
  'editable',
  'password',
  'checked',
  'mixed',
  'pressed',
  'selected',
  'expanded',
  'collapsed',
  'required',
  'modal',
] as const;
export type State = (typeof STATES)[number];

/** Under the names that the REST API gives them. */
export type NodeProperties = Readonly<
  Partial<
    Record<
      | 'automation_id'
      | 'class_name'
      /** What a field holds. Never that of a password field. */
      | 'value'
      | 'help_text'
      | 'url'
      | 'placeholder'
      | 'role_description'
      /** The HTML tag, or the toolkit's finer role. */
      | 'subrole'
      | 'accelerator_key'
      | 'access_key',
      string
    >
  >
>;

export interface TreeNode {
  /** ARIA's name for it on every platform, such as `button`, `textbox` or `log`. Plain text is `text`. */
  readonly role: string;
  /** Its accessible name, or the words of a `text` node. It may be empty. */
  readonly text: string;
  /** 0 for the window. A node's parent is the nearest one before it that is less deep. */
  readonly depth: number;
  /** In pixels from the top left of the window's frame, so that moving the window changes nothing. */
  readonly box?: Rect;
  /** False when it is scrolled out of its window. Another window may still cover it. */
  readonly onScreen: boolean;
  readonly states: readonly State[];
  readonly properties: NodeProperties;
}

/** What one window exposes, in document order. */
export interface Tree {
  readonly nodes: readonly TreeNode[];
  /** The walk met its limit of nodes, text or time. */
  readonly truncated: boolean;
}

export const MOST_NODES = 2000;
/** Characters of one node's text or value. */
export const LONGEST_NODE_TEXT = 4000;

/** The index of each node's parent, or -1. */
export function parentsOf(nodes: readonly Pick<TreeNode, 'depth'>[]): number[] {
  const path: number[] = [];
  return nodes.map(({ depth }, index) => {
    while (path.length > 0 && (nodes[path.at(-1) ?? 0]?.depth ?? 0) >= depth) path.pop();
    const parent = path.at(-1) ?? -1;
    path.push(index);
    return parent;
  });
}

/** The words of a node that a person could read or hear. */
export function wordsOf({ text, properties: { value, placeholder, help_text } }: TreeNode): string[] {
  return [...new Set([text, value, placeholder, help_text])].flatMap((words) => words?.trim() || []);
}

/** A window's tree, as it goes with a frame. */
export interface WindowTree {
  readonly windowId: number;
  /** Where the top left of the window's frame is in the frame's pixels. It may be outside them. */
  readonly origin: { readonly x: number; readonly y: number };
  readonly tree: Tree;
}
