import {
  LONGEST_NODE_TEXT,
  MOST_NODES,
  type Tree,
  type TreeNode,
  wordsOf,
} from '../../domain/elements/tree.ts';

export interface Branch {
  readonly node: Omit<TreeNode, 'depth'>;
  readonly children: readonly Branch[];
}

/** What one walk may still spend. */
export class Allowance {
  truncated = false;
  #nodes = MOST_NODES;
  readonly #deadline: number;

  constructor(budgetMs: number) {
    this.#deadline = performance.now() + budgetMs;
  }

  /** Whether one more node may be read. */
  take(): boolean {
    const allowed = this.#nodes-- > 0 && performance.now() < this.#deadline;
    this.truncated ||= !allowed;
    return allowed;
  }

  /** It is cut between words, since half of a secret would not be recognised. */
  text(given: string): string {
    const text = given.replaceAll('\ufffc', '');
    if (text.length <= LONGEST_NODE_TEXT) return text;
    this.truncated = true;
    return text.slice(0, LONGEST_NODE_TEXT).replace(/(?<![!-~])[!-~]+$|[\ud800-\udbff]$/, '');
  }
}

/** A box that only holds other boxes, and tells a parser nothing. */
function isScaffolding(node: TreeNode): boolean {
  const { role, states, onScreen, properties } = node;
  if (wordsOf(node).length > 0) return false;
  if (!onScreen) return true;
  return (
    role === 'generic' && !properties.subrole && !properties.automation_id && !states.includes('focusable')
  );
}

export function flatten(root: Branch, { truncated }: Allowance): Tree {
  const nodes: TreeNode[] = [];
  const add = ({ node, children }: Branch, depth: number): void => {
    const placed = { ...node, depth };
    const kept = depth === 0 || !isScaffolding(placed);
    if (kept) nodes.push(placed);
    for (const child of children) add(child, depth + Number(kept));
  };
  add(root, 0);
  return { nodes: nodes.slice(0, MOST_NODES), truncated: truncated || nodes.length > MOST_NODES };
}
