// Decides where each transition is shown. An arrow is laid out in the innermost state that holds both its ends.

/** From the root down to the state with this id. */
function lineage(state, id) {
  if (state.id === id) return [state];
  const below = state.children.map((child) => lineage(child, id)).find(Boolean);
  return below && [state, ...below];
}

/**
 * Gives `arrows`, each with the transitions that share its ends, and `notes`, which are written inside their state.
 * An arrow's `way` is the states that it leaves, outermost first. It is empty when a state leads to its own child.
 */
export function planArrows({ root, transitions }) {
  const arrows = new Map();
  const notes = [];
  for (const transition of transitions) {
    if (transition.target === null) {
      notes.push(transition);
      continue;
    }
    const from = lineage(root, transition.source);
    const to = lineage(root, transition.target);
    const depth = to.slice(0, -1).findLastIndex((state, index) => from[index] === state);
    const within = to[depth];
    // Regions have no room between them for an arrow, and nothing is outside the root.
    if (within?.type !== 'compound') {
      notes.push({ ...transition, onward: to.at(-1).name });
      continue;
    }
    const [head, ...inside] = to.slice(depth + 1);
    const key = `${transition.source} ${head.id}`;
    const way = from.slice(depth + 1).map(({ id }) => id);
    if (!arrows.has(key)) arrows.set(key, { within: within.id, way, head: head.id, transitions: [] });
    arrows.get(key).transitions.push({ ...transition, onward: inside.at(-1)?.name });
  }
  return { arrows: [...arrows.values()], notes };
}
