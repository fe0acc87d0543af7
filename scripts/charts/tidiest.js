// Graphviz breaks a graph's cycles wherever it meets them, which can send an arrow round the whole picture. This
// tries a few orders of the states instead, and keeps the tidiest.
import { arrange } from './graphviz.js';

/** A wide chart is shrunk to fit the page, so a point of width costs as much as this much line. */
const WIDTH_COST = 4;

function cost({ width, height, routes }) {
  const steps = routes.flatMap(({ curve }) =>
    curve.slice(1).map(({ x, y }, index) => Math.hypot(x - curve[index].x, y - curve[index].y)),
  );
  return steps.reduce((sum, step) => sum + step, WIDTH_COST * width + height);
}

/** The order as written, and each that moves one state. The initial state stays first. */
function variations([initial, ...rest]) {
  const moved = rest.flatMap((id, from) => rest.map((_, to) => rest.toSpliced(from, 1).toSpliced(to, 0, id)));
  return [rest, ...moved].map((order) => [initial, ...order]);
}

export function arrangeTidily(written, graph) {
  const attempts = new Map();
  for (const order of variations(written)) {
    const isBackward = ({ tail, head }) => order.includes(head) && order.indexOf(head) < order.indexOf(tail);
    const edges = graph.edges.map((edge) => ({ ...edge, backward: isBackward(edge) }));
    attempts.set(edges.map(isBackward).join(), edges);
  }
  const results = [...attempts.values()].map((edges) => arrange({ ...graph, edges }));
  return results.reduce((best, result) => (cost(result) < cost(best) ? result : best));
}
