// Writes a laid-out chart as SVG. Its look comes from classes alone: see web/inspector/chart.css.
import { NAME_HEIGHT, PADDING } from './layout.js';
import { blockSize, LINE_HEIGHT } from './lettering.js';

/** Room for the root's own outline. */
const MARGIN = 2;
const BASELINE = 11;
const TIP_HALF_WIDTH = 3.4;

const round = (number) => Math.round(number * 10) / 10;
const escaped = (text) => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
const pair = ({ x, y }) => `${round(x)} ${round(y)}`;

function tag(name, attributes, ...children) {
  const written = Object.entries(attributes)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => ` ${key}="${typeof value === 'number' ? round(value) : escaped(value)}"`);
  const content = children
    .flat()
    .filter(Boolean)
    .join(name === 'text' ? '' : '\n');
  return `<${name}${written.join('')}${content ? `>${content}</${name}>` : '/>'}`;
}

function phrase({ number, runs }, x, y) {
  const spans = runs.map(([kind, text]) => tag('tspan', { class: `chart-${kind}` }, escaped(text)));
  return tag('text', { class: 'chart-phrase', 'data-transitions': number, x, y: y + BASELINE }, spans);
}

function arrowhead(base, tip) {
  const scale = TIP_HALF_WIDTH / Math.hypot(tip.x - base.x, tip.y - base.y);
  const [x, y] = [(base.y - tip.y) * scale, (tip.x - base.x) * scale];
  const corners = [tip, { x: base.x + x, y: base.y + y }, { x: base.x - x, y: base.y - y }];
  return tag('path', { class: 'chart-tip', d: `M${corners.map(pair).join('L')}Z` });
}

function arrow({ from, curve: [first, ...rest], tip, phrases }) {
  const d = `M${from ? `${pair(from)}L` : ''}${pair(first)}C${rest.map(pair).join(' ')}`;
  return tag(
    'g',
    { class: 'chart-arrow', 'data-transitions': phrases?.map(({ number }) => number).join(' ') },
    tag('path', { class: 'chart-line', d }),
    tip && arrowhead(rest.at(-1), tip),
  );
}

function label({ labelAt, phrases }) {
  if (!labelAt) return [];
  const { width, height } = blockSize(phrases);
  return phrases.map((one, row) =>
    phrase(one, labelAt.x - width / 2, labelAt.y - height / 2 + row * LINE_HEIGHT),
  );
}

function mark({ name, x, y, width, height }) {
  const shape = tag('ellipse', { class: `chart-${name}`, cx: x, cy: y, rx: width / 2, ry: height / 2 });
  return name === 'any' ? [shape, tag('text', { class: 'chart-any-name', x, y: y + 3 }, name)] : [shape];
}

function box({ state, x, y, width, height, notes, origin, children, lines, marks }, isRegion) {
  const kind = isRegion ? 'region' : children.length > 0 ? 'parent' : 'leaf';
  const centred = kind === 'leaf' && notes.length === 0;
  const name = { x: centred ? width / 2 : PADDING, y: 20.5, 'text-anchor': centred ? 'middle' : undefined };
  return tag(
    'g',
    { class: `chart-state chart-${kind}`, 'data-state': state.id, transform: `translate(${pair({ x, y })})` },
    tag('rect', { class: 'chart-box', width, height, rx: 9 }),
    state.type === 'final' &&
      tag('rect', { class: 'chart-box', x: 3, y: 3, width: width - 6, height: height - 6, rx: 6 }),
    tag('text', { class: 'chart-name', ...name }, escaped(state.name)),
    notes.map((note) => phrase(note, PADDING + note.x, NAME_HEIGHT - 4 + note.y)),
    children.length > 0 &&
      tag(
        'g',
        { transform: `translate(${pair(origin)})` },
        children.map((child) => box(child, state.type === 'parallel')),
        lines.map(arrow),
        lines.flatMap(label),
        marks.flatMap(mark),
      ),
  );
}

/** With `css`, the picture stands alone. */
export function toSvg(root, css) {
  const [width, height] = [root.width + 2 * MARGIN, root.height + 2 * MARGIN];
  const attributes = {
    xmlns: 'http://www.w3.org/2000/svg',
    class: 'chart',
    role: 'img',
    'aria-label': `The ${root.state.name} state chart`,
    viewBox: `${-MARGIN} ${-MARGIN} ${width} ${height}`,
    width,
    height,
  };
  return tag('svg', attributes, css && tag('style', {}, css), box(root, false));
}
