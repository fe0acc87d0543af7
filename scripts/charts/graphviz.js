// Asks Graphviz to place boxes of known sizes and to route edges between them. It draws nothing.
import { instance } from '@viz-js/viz';

const POINTS_PER_INCH = 72;
/** Keeps a label off its own line and off its neighbours'. */
const LABEL_MARGIN = { x: 12, y: 4 };

const viz = await instance();

const point = (text) => text.split(',').slice(-2).map(Number);
const fixed = (width, height) =>
  `fixedsize="true" width="${Math.round(width)}" height="${Math.round(height)}"`;
const table = (rows) => ({ html: `<table border="0" cellspacing="0" cellpadding="0">${rows}</table>` });

/** A box with gates in its right side is a table with a thin row at each, as only a cell can be a port. */
function gated({ width, height, gates }) {
  const cell = (length, port = '') => `<tr><td ${port} ${fixed(width, length)}></td></tr>`;
  const cells = [];
  let done = 0;
  for (const { name, offset } of gates.toSorted((a, b) => a.offset - b.offset)) {
    cells.push(cell(Math.round(offset) - 1 - done), cell(2, `port="${name}"`));
    done = Math.round(offset) + 1;
  }
  cells.push(cell(height - done));
  return table(cells.join(''));
}

function nodeOf(box) {
  const size = { width: box.width / POINTS_PER_INCH, height: box.height / POINTS_PER_INCH };
  const attributes = box.gates?.length
    ? { shape: 'plain', label: gated(box) }
    : { shape: box.round ? 'ellipse' : 'box', label: '', fixedsize: true, ...size };
  return { name: box.name, attributes };
}

function edgeOf({ tail, head, port, label, weight = 1, open, backward }, index) {
  const attributes = {
    id: index,
    weight,
    arrowsize: 0.7,
    ...(port && { [backward ? 'headport' : 'tailport']: port }),
  };
  if (open) attributes.arrowhead = 'none';
  if (label) {
    const size = fixed(label.width + LABEL_MARGIN.x, label.height + LABEL_MARGIN.y);
    attributes.label = table(`<tr><td ${size}></td></tr>`);
  }
  return backward
    ? { tail: head, head: tail, attributes: { ...attributes, dir: 'back' } }
    : { tail, head, attributes };
}

/** Gives the whole's size, each box's centre by name, and each edge's curve, tip and label's centre in order. */
export function arrange({ direction, boxes, edges }) {
  const last = boxes.filter((box) => box.last).map(({ name }) => ({ name }));
  const graph = {
    graphAttributes: { rankdir: direction, nodesep: 0.3, ranksep: 0.24 },
    nodes: boxes.map(nodeOf),
    edges: edges.map(edgeOf),
    subgraphs: [{ graphAttributes: { rank: 'sink' }, nodes: last }],
  };
  const result = JSON.parse(viz.renderString(graph, { format: 'json0' }));
  const [width, height] = point(result.bb);
  const flipped = (text) => ({ x: point(text)[0], y: height - point(text)[1] });
  const route = ({ pos, lp, dir }) => {
    const parts = pos.split(' ');
    const tip = /^[se],/.test(parts[0]) ? flipped(parts.shift()) : undefined;
    return {
      curve: (dir === 'back' ? parts.reverse() : parts).map(flipped),
      tip,
      labelAt: lp && flipped(lp),
    };
  };
  return {
    width,
    height,
    centres: new Map(result.objects.filter(({ pos }) => pos).map(({ name, pos }) => [name, flipped(pos)])),
    routes: result.edges.toSorted((a, b) => a.id - b.id).map(route),
  };
}
