// Lays a chart out from the inside: each state's children are arranged alone, and it is then one box to its parent.
// Graphviz's own clusters cannot be the end of an edge, and tangle as they nest.
import { planArrows } from './arrows.js';
import { blockSize, flow, labelOf, nameWidth, phraseOf } from './lettering.js';
import { arrangeTidily } from './tidiest.js';

export const PADDING = 14;
export const NAME_HEIGHT = 32;
const NARROWEST = 76;
const STAND_OFF = 7;
/** The lines inside a state wrap at its contents' width, or here if that is less. */
const NARROWEST_NOTES = 190;
const START = { name: 'start', width: 9, height: 9, round: true };
/** Stands for the enclosing state, as the tail of a transition from it to one of its children. */
const ANY = { name: 'any', width: 38, height: 20, round: true };

/** The root reads downwards and what is inside it across, which keeps a chart about as wide as it is tall. */
const directionAt = (depth) => (depth === 0 ? 'TB' : 'LR');
const gateName = (plan, arrow) => `gate${plan.arrows.indexOf(arrow)}`;

/** Graphviz runs an edge from a gate along the box's side, where it would be taken for the border. */
const standOff = (curve) =>
  curve.map(({ x, y }, index) => ({ x: index < curve.length - 2 ? x + STAND_OFF : x, y }));

/** Regions lie one under another, so that an arrow can leave any of them by the right side. */
function stackRegions(children) {
  const width = Math.max(...children.map((child) => child.width));
  const exits = new Map();
  let y = 0;
  for (const child of children) {
    Object.assign(child, { x: 0, y, width });
    for (const [arrow, at] of child.exits) exits.set(arrow, { x: at.x, y: y + at.y });
    y += child.height + PADDING / 2;
  }
  return { width, height: y - PADDING / 2, exits };
}

function arrangeChildren(state, children, plan, depth) {
  const own = plan.arrows.filter(({ within }) => within === state.id);
  const leaving = plan.arrows.filter(({ way }) => way.slice(0, -1).includes(state.id));
  const tailOf = (arrow) => {
    const index = arrow.way.indexOf(state.id) + 1;
    const port = index < arrow.way.length - 1 ? `${gateName(plan, arrow)}:e` : undefined;
    return { tail: arrow.way[index] ?? ANY.name, port };
  };
  const boxOf = ({ state: { id }, width, height, exits }) => {
    const gates = [...exits].map(([arrow, at]) => ({ name: gateName(plan, arrow), offset: at.y }));
    return { name: id, width, height, gates };
  };
  const phrases = (arrow) => arrow.transitions.flatMap(labelOf);
  // An arrow is labelled where it begins, which is where its reader looks.
  const roomFor = (arrow) => (tailOf(arrow).port ? undefined : blockSize(phrases(arrow)));
  const edges = [
    ...own.map((arrow) => ({ arrow, ...tailOf(arrow), head: arrow.head, label: roomFor(arrow) })),
    ...leaving.map((arrow) => {
      return { arrow, ...tailOf(arrow), head: gateName(plan, arrow), label: roomFor(arrow), open: true };
    }),
  ];
  const order = [...new Set([state.initial, ...state.children.map(({ id }) => id)])];
  const marks = own.some(({ way }) => way.length === 0) ? [START, ANY] : [START];
  const { width, height, centres, routes } = arrangeTidily(order, {
    direction: directionAt(depth),
    boxes: [
      ...marks,
      ...children.map(boxOf),
      ...leaving.map((arrow) => ({ name: gateName(plan, arrow), width: 1, height: 1, last: true })),
    ],
    edges: [...edges, { tail: START.name, head: state.initial, weight: 4 }],
  });
  for (const child of children) {
    const { x, y } = centres.get(child.state.id);
    Object.assign(child, { x: x - child.width / 2, y: y - child.height / 2 });
  }
  const lines = routes.map((route, index) => {
    const { arrow, tail, port } = edges[index] ?? {};
    if (!arrow) return route;
    // What crosses a child's border joins up with the part that was routed inside it.
    const child = port && children.find((one) => one.state.id === tail);
    const inner = child?.exits.get(arrow);
    const joined = inner && {
      from: { x: child.x + inner.x, y: child.y + inner.y },
      curve: standOff(route.curve),
    };
    return { ...route, ...joined, phrases: phrases(arrow) };
  });
  return {
    width,
    height,
    lines,
    marks: marks.map((mark) => ({ ...mark, ...centres.get(mark.name) })),
    exits: new Map(leaving.map((arrow, index) => [arrow, routes[own.length + index].curve.at(-1)])),
  };
}

function notesOf(state, plan) {
  return [
    { keyword: 'runs', phrases: state.invokes.map((name) => ({ runs: [['actor', name]] })) },
    { keyword: 'on', phrases: plan.notes.filter(({ source }) => source === state.id).map(phraseOf) },
  ].filter(({ phrases }) => phrases.length > 0);
}

function layOutState(state, plan, depth) {
  const children = state.children.map((child) => layOutState(child, plan, depth + 1));
  let body = { width: 0, height: 0, exits: new Map() };
  if (state.type === 'parallel') body = stackRegions(children);
  if (state.type === 'compound') body = arrangeChildren(state, children, plan, depth);
  const notes = flow(notesOf(state, plan), Math.max(body.width, NARROWEST_NOTES));
  const content = Math.max(body.width, notes.width, nameWidth(state.name));
  const width = Math.ceil(Math.max(NARROWEST, content + 2 * PADDING));
  const header = NAME_HEIGHT + (notes.height > 0 ? notes.height + 4 : 0);
  const origin = { x: (width - body.width) / 2, y: header + (state.type === 'compound' ? 4 : 0) };
  return {
    state,
    width,
    height: Math.ceil(children.length > 0 ? origin.y + body.height + PADDING : header),
    notes: notes.placed,
    origin,
    children,
    lines: body.lines ?? [],
    marks: body.marks ?? [],
    exits: new Map([...body.exits].map(([arrow, at]) => [arrow, { x: origin.x + at.x, y: origin.y + at.y }])),
  };
}

/** A tree of boxes. A box's children, lines and marks are placed from its `origin`. */
export const layOut = (description) => ({
  ...layOutState(description.root, planArrows(description), 0),
  x: 0,
  y: 0,
});
