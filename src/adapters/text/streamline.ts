import {
  encodeNode,
  encodePort,
  encodeVector,
  floatsOf,
  type Node,
  nodesOf,
  withGraph,
} from './onnx-graph.ts';

/** How many symbols are given for each step: room for the blank, and for both cases or widths of one. */
export const CHOICES = 4;

/** How PP-OCRv4 writes a convolution, a scale and a shift, a hard swish, and another scale and shift. */
const LAYER = ['Conv', 'Mul', 'Add', 'Add', 'Clip', 'Mul', 'Div', 'Mul', 'Add'];

/** `scale · x + shift` */
interface Affine {
  readonly scale: number;
  readonly shift: number;
}

/**
 * Rewrites the recogniser's graph to compute the same function in about half the time. As exported, each
 * convolution is followed by eight passes over its output, which also force the runtime out of its blocked
 * memory layout and back. Scales and shifts fold into the weights, and the rest is written with operators
 * that keep the layout. Weights are changed in place, so `model` is spent.
 */
export function streamline(model: Buffer, height: number): Buffer {
  const all = nodesOf(model);
  const constants = new Map(all.filter(isConstant).map((node) => [node.output, node]));
  const nodes = all.filter((node) => !isConstant(node));
  const floats = (name = ''): DataView => floatsOf(constants.get(name));
  const operand = (node?: Node): number =>
    floats(node?.inputs.find((input) => constants.has(input))).getFloat32(0, true);
  const isLayer = (at: number): boolean =>
    LAYER.every((operator, step) => nodes[at + step]?.operator === operator);

  const parts: Buffer[] = [];
  const used = new Set<string>();
  let carried: Affine = { scale: 1, shift: 0 };
  for (let at = 0; at < nodes.length; at++) {
    const [node, scale, shift, , , , , lastScale, lastShift] = nodes.slice(at, at + LAYER.length);
    if (!node) break;
    parts.push(node.encoded);
    for (const input of node.inputs) used.add(input);
    if (!isLayer(at) || !lastShift) continue;
    const [, weights, biases] = node.inputs;
    fold(floats(weights), floats(biases), carried, { scale: operand(scale), shift: operand(shift) });
    at += LAYER.length - 1;

    // Padding is zero after the shift, not before it, so only a convolution without any can take it over.
    const after = { scale: operand(lastScale), shift: operand(lastShift) };
    const channels = floats(biases).byteLength / 4;
    const [, nextWeights, nextBiases] = nodes[at + 1]?.inputs ?? [];
    const carries =
      isLayer(at + 1) && floats(nextWeights).byteLength === channels * floats(nextBiases).byteLength;
    carried = carries ? after : { scale: 1, shift: 0 };
    const swished = carries ? lastShift.output : `${node.output}.swished`;
    parts.push(...hardSwish(node.output, swished));
    if (!carries) parts.push(...affine(swished, lastShift.output, channels, after));
  }

  const kept = [...constants.values()].filter(({ output }) => used.has(output)).map(({ encoded }) => encoded);
  return withGraph(model, [
    ...kept,
    ...greyInput(height),
    ...parts,
    ...bestOutputs(nodes.at(-1)?.output ?? ''),
  ]);
}

function isConstant({ operator }: Node): boolean {
  return operator === 'Constant';
}

/** Makes a convolution do `before` to its input and `after` to its output. */
function fold(weights: DataView, biases: DataView, before: Affine, after: Affine): void {
  const filterBytes = (4 * weights.byteLength) / biases.byteLength;
  const scale = before.scale * after.scale;
  for (let bias = 0, at = 0; bias < biases.byteLength; bias += 4) {
    let sum = 0;
    for (const end = at + filterBytes; at < end; at += 4) {
      const weight = weights.getFloat32(at, true);
      sum += weight;
      weights.setFloat32(at, weight * scale, true);
    }
    biases.setFloat32(
      bias,
      (biases.getFloat32(bias, true) + before.shift * sum) * after.scale + after.shift,
      true,
    );
  }
}

/** One channel for the model's three. It was exported for 48 rows, but its layers take fewer as well. */
function greyInput(height: number): Buffer[] {
  return [
    encodePort('input', 'sheet', 'float', [1, 1, height, 'width']),
    encodeNode('Concat', ['sheet', 'sheet', 'sheet'], 'x', { axis: 1n }),
  ];
}

/** The whole table of likelihoods is 26 KB a step, which would keep the garbage collector busy. */
function bestOutputs(table: string): Buffer[] {
  return [
    encodeNode('TopK', [table], ['likelihood', 'best'], { axis: 2n, k: BigInt(CHOICES) }),
    encodePort('output', 'best', 'int64', [1, 'steps', CHOICES]),
    encodePort('output', 'likelihood', 'float', [1, 'steps', CHOICES]),
  ];
}

function hardSwish(input: string, output: string): Buffer[] {
  const gate = `${input}.gate`;
  return [
    encodeNode('HardSigmoid', [input], gate, { alpha: 1 / 6, beta: 0.5 }),
    encodeNode('Mul', [input, gate], output),
  ];
}

/** As a batch normalisation, which the runtime can do in the blocked layout. */
function affine(input: string, output: string, channels: number, { scale, shift }: Affine): Buffer[] {
  const operands = Object.entries({ scale, shift, mean: 0, variance: 1 });
  const tensors = operands.map(([role, value]) =>
    encodeVector(`${output}.${role}`, new Float32Array(channels).fill(value)),
  );
  const inputs = [input, ...operands.map(([role]) => `${output}.${role}`)];
  return [...tensors, encodeNode('BatchNormalization', inputs, output, { epsilon: 0 })];
}
