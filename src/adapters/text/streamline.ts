import {
  type Field,
  floatField,
  integerField,
  parse,
  sizedField,
  sizedHeader,
  valuesOf,
} from './protobuf.ts';

// Field numbers and enumerations of onnx.proto.
const MODEL = { graph: 7 };
const GRAPH = { node: 1, initializer: 5 };
const NODE = { input: 1, output: 2, operator: 4, attribute: 5 };
const ATTRIBUTE = { name: 1, float: 2, tensor: 5, type: 20, typeFloat: 1 };
const TENSOR = { dimension: 1, type: 2, floats: 4, name: 8, raw: 9, typeFloat: 1 };

/** How PP-OCRv4 writes a convolution, a scale and a shift, a hard swish, and another scale and shift. */
const LAYER = ['Conv', 'Mul', 'Add', 'Add', 'Clip', 'Mul', 'Div', 'Mul', 'Add'];

interface Node {
  readonly operator: string;
  readonly inputs: readonly string[];
  readonly output: string;
  readonly attributes: readonly Buffer[];
  readonly encoded: Buffer;
}

/** `scale · x + shift` */
interface Affine {
  readonly scale: number;
  readonly shift: number;
}

/**
 * Rewrites the recogniser's graph to compute the same function in about half the time. As exported, each
 * convolution is followed by eight passes over its output, which also force the runtime out of its blocked
 * memory layout and back. Scales and shifts fold into the weights, and the rest is written with operators
 * that keep the layout. Weights are changed in place, so `model` is spent. Other graphs pass unchanged.
 */
export function streamline(model: Buffer): Buffer {
  const modelFields = parse(model);
  const graph = parse(valuesOf(modelFields, MODEL.graph)[0] ?? Buffer.alloc(0));
  const all = graph.filter(({ number }) => number === GRAPH.node).map(parseNode);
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

  const others = (fields: Field[], except: number): Buffer[] =>
    fields.filter(({ number }) => number !== except).map(({ encoded }) => encoded);
  const kept = [...constants.values()].filter(({ output }) => used.has(output)).map(({ encoded }) => encoded);
  const content = [...kept, ...parts, ...others(graph, GRAPH.node)];
  const size = content.reduce((sum, part) => sum + part.length, 0);
  return Buffer.concat([...others(modelFields, MODEL.graph), sizedHeader(MODEL.graph, size), ...content]);
}

function parseNode({ value, encoded }: Field): Node {
  const fields = parse(value);
  return {
    operator: String(valuesOf(fields, NODE.operator)[0]),
    inputs: valuesOf(fields, NODE.input).map(String),
    output: String(valuesOf(fields, NODE.output)[0]),
    attributes: valuesOf(fields, NODE.attribute),
    encoded,
  };
}

function isConstant({ operator }: Node): boolean {
  return operator === 'Constant';
}

function floatsOf(constant: Node | undefined): DataView {
  const [tensor] =
    constant?.attributes.flatMap((attribute) => valuesOf(parse(attribute), ATTRIBUTE.tensor)) ?? [];
  const data =
    tensor && parse(tensor).find(({ number }) => number === TENSOR.raw || number === TENSOR.floats);
  if (!data) throw new Error('A layer of the model has no weights');
  return new DataView(data.value.buffer, data.value.byteOffset, data.value.length);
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

function hardSwish(input: string, output: string): Buffer[] {
  const gate = `${input}.gate`;
  return [
    encodeNode('HardSigmoid', [input], gate, { alpha: 1 / 6, beta: 0.5 }),
    encodeNode('Mul', [input, gate], output, {}),
  ];
}

/** As a batch normalisation, which the runtime can do in the blocked layout. */
function affine(input: string, output: string, channels: number, { scale, shift }: Affine): Buffer[] {
  const operands = Object.entries({ scale, shift, mean: 0, variance: 1 });
  const tensors = operands.map(([role, value]) =>
    sizedField(
      GRAPH.initializer,
      integerField(TENSOR.dimension, channels),
      integerField(TENSOR.type, TENSOR.typeFloat),
      sizedField(TENSOR.name, `${output}.${role}`),
      sizedField(TENSOR.raw, Buffer.from(new Float32Array(channels).fill(value).buffer)),
    ),
  );
  const inputs = [input, ...operands.map(([role]) => `${output}.${role}`)];
  return [...tensors, encodeNode('BatchNormalization', inputs, output, { epsilon: 0 })];
}

function encodeNode(
  operator: string,
  inputs: readonly string[],
  output: string,
  attributes: Record<string, number>,
): Buffer {
  return sizedField(
    GRAPH.node,
    ...inputs.map((input) => sizedField(NODE.input, input)),
    sizedField(NODE.output, output),
    sizedField(NODE.operator, operator),
    ...Object.entries(attributes).map(([name, value]) =>
      sizedField(
        NODE.attribute,
        sizedField(ATTRIBUTE.name, name),
        floatField(ATTRIBUTE.float, value),
        integerField(ATTRIBUTE.type, ATTRIBUTE.typeFloat),
      ),
    ),
  );
}
