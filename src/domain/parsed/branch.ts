import { parentsOf, type Tree, type TreeNode } from '../elements/tree.ts';
import { intersect, type Rect } from '../pixels/rect.ts';

/** A node with all that is under it. */
export interface Branch extends TreeNode {
  /** Its place in document order. */
  readonly index: number;
  readonly children: readonly Branch[];
  /** The walk leaves out what is scrolled away, so a branch that is not all in view has more words than we hold. */
  readonly isWhole: boolean;
}

interface Growing {
  readonly branch: Branch & { readonly children: Branch[] };
  /** Where its children can show. */
  readonly view?: Rect;
}

export type Test = (branch: Branch) => boolean;

/** Pixels by which a box may stand out of its parent's, as both are rounded. */
const ROUNDING = 2;
const BULLET = /^([•◦▪■]|\d+\.) $/;

function standsOut(box: Rect, view: Rect): boolean {
  return box.y < view.y - ROUNDING || box.y + box.height > view.y + view.height + ROUNDING;
}

/** One root over the whole tree, however many nodes have no parent. The bullets of lists are left out. */
export function rootOf({ nodes }: Tree): Branch {
  const blank = { role: 'window', text: '', depth: -1, onScreen: true, states: [], properties: {} };
  const top: Growing = { branch: { ...blank, index: -1, isWhole: true, children: [] } };
  const [parents, grown]: [number[], Growing[]] = [parentsOf(nodes), []];
  for (const [index, node] of nodes.entries()) {
    const { branch: parent, view } = grown[parents[index] ?? -1] ?? top;
    const { box, onScreen, text } = node;
    const branch = {
      ...node,
      index,
      isWhole: onScreen && !(box && view && standsOut(box, view)),
      children: [],
    };
    // Any ancestor may be the one that scrolls.
    grown.push({ branch, view: box && view ? (intersect(box, view) ?? view) : (box ?? view) });
    const isBullet = parent.role === 'listitem' && parent.index === index - 1 && BULLET.test(text);
    if (!isBullet) parent.children.push(branch);
  }
  return top.branch;
}

/** What is under a branch, in document order, without looking inside those that are `closed`. */
export function under(root: Branch, closed: Test = () => false): Branch[] {
  const [found, waiting]: [Branch[], Branch[]] = [[], [root]];
  for (let branch = waiting.pop(); branch; branch = waiting.pop()) {
    if (branch !== root) found.push(branch);
    if (branch === root || !closed(branch))
      for (const child of [...branch.children].reverse()) waiting.push(child);
  }
  return found;
}

/** The matches that are inside no other. They never overlap, so reading each in full is linear in the tree. */
export function outermost(root: Branch, test: Test, skip: Test = () => false): Branch[] {
  return under(root, (branch) => test(branch) || skip(branch)).filter((each) => test(each) && !skip(each));
}

export function first(root: Branch, test: Test, skip?: Test): Branch | undefined {
  return outermost(root, test, skip)[0];
}

export function hasRole(...roles: string[]): Test {
  return ({ role }) => roles.includes(role);
}
