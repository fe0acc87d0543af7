import { type Branch, type Test, under } from './branch.ts';

const INLINE_ROLES = new Set(['text', 'link', 'button', 'img', 'time', 'code', 'strong', 'emphasis', 'mark']);
const INLINE_TAGS = new Set(
  'a b cite code del em i ins kbd label mark s span strong sub sup time u'.split(' '),
);
const isInline: Test = ({ role, properties: { subrole = '' } }) =>
  INLINE_ROLES.has(role) || INLINE_TAGS.has(subrole);

/** The name of something with children only repeats them. */
function ownWords({ text, children, properties, onScreen }: Branch): string {
  // Chromium names a picture that has no description with an offer to describe it.
  if (properties.role_description === 'Unlabeled image') return '';
  return onScreen && children.length === 0 ? (properties.value ?? text) : '';
}

/** The words of a branch as they read, with a line for each block, less the parts to `skip`. */
export function wordsUnder(root: Branch, skip: Test = () => false): string {
  let words = root.properties.value ?? ownWords(root);
  /** The depths of the blocks that we are in. */
  const blocks: number[] = [];
  for (const branch of root.properties.value === undefined ? under(root, skip) : []) {
    for (; (blocks.at(-1) ?? Number.NEGATIVE_INFINITY) >= branch.depth; blocks.pop()) words += '\n';
    if (!isInline(branch)) {
      blocks.push(branch.depth);
      words += '\n';
    }
    if (!skip(branch)) words += ownWords(branch);
  }
  return words
    .split('\n')
    .map((line) => line.replace(/\s+/g, ' ').trim())
    .filter(Boolean)
    .join('\n');
}

export function lineUnder(root: Branch | undefined, skip?: Test): string {
  return root ? wordsUnder(root, skip).replaceAll('\n', ' ') : '';
}
