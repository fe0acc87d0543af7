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
const GRAPH = { node: 1, name: 2, initializer: 5, input: 11, output: 12 };
const NODE = { input: 1, output: 2, operator: 4, attribute: 5 };
const ATTRIBUTE = { name: 1, float: 2, integer: 3, tensor: 5, integers: 8, type: 20 };
const ATTRIBUTE_TYPE = { float: 1, integer: 2, integers: 7 };
const TENSOR = { dimension: 1, type: 2, floats: 4, name: 8, raw: 9 };
const VALUE = { name: 1, type: 2, tensorType: 1, elementType: 1, shape: 2, dimension: 1, size: 1, symbol: 2 };
const ELEMENT_TYPE = { float: 1, int64: 7 };

export interface Node {
  readonly operator: string;
  readonly inputs: readonly string[];
  readonly output: string;
  readonly attributes: readonly Buffer[];
  readonly encoded: Buffer;
}

export function nodesOf(model: Buffer): Node[] {
  const [graph] = valuesOf(parse(model), MODEL.graph);
  if (!graph) throw new Error('The file holds no ONNX graph');
  return parse(graph)
    .filter(({ number }) => number === GRAPH.node)
    .map(parseNode);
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

/** The numbers of a `Constant` node, over the model's own memory. */
export function floatsOf(constant: Node | undefined): DataView {
  const [tensor] =
    constant?.attributes.flatMap((attribute) => valuesOf(parse(attribute), ATTRIBUTE.tensor)) ?? [];
  const data =
    tensor && parse(tensor).find(({ number }) => number === TENSOR.raw || number === TENSOR.floats);
  if (!data) throw new Error('A layer of the model has no weights');
  return new DataView(data.value.buffer, data.value.byteOffset, data.value.length);
}

/** The model with another graph, made of the nodes, vectors, inputs and outputs in `parts`. */
export function withGraph(model: Buffer, parts: readonly Buffer[]): Buffer {
  const header = parse(model).filter(({ number }) => number !== MODEL.graph);
  const content = [...parts, sizedField(GRAPH.name, 'graph')];
  const size = content.reduce((sum, part) => sum + part.length, 0);
  return Buffer.concat([...header.map(({ encoded }) => encoded), sizedHeader(MODEL.graph, size), ...content]);
}

/** A `bigint` is an integer attribute, and a `number` a float. */
type Attribute = number | bigint | readonly bigint[];

export function encodeNode(
  operator: string,
  inputs: readonly string[],
  outputs: string | readonly string[],
  attributes: Record<string, Attribute> = {},
): Buffer {
  return sizedField(
    GRAPH.node,
    ...inputs.map((input) => sizedField(NODE.input, input)),
    ...[outputs].flat().map((output) => sizedField(NODE.output, output)),
    sizedField(NODE.operator, operator),
    ...Object.entries(attributes).map(([name, value]) =>
      sizedField(NODE.attribute, sizedField(ATTRIBUTE.name, name), ...encodeAttribute(value)),
    ),
  );
}

function encodeAttribute(value: Attribute): Buffer[] {
  const type = (code: number): Buffer => integerField(ATTRIBUTE.type, code);
  if (typeof value === 'number') return [floatField(ATTRIBUTE.float, value), type(ATTRIBUTE_TYPE.float)];
  if (typeof value === 'bigint')
    return [integerField(ATTRIBUTE.integer, Number(value)), type(ATTRIBUTE_TYPE.integer)];
  return [
    ...value.map((item) => integerField(ATTRIBUTE.integers, Number(item))),
    type(ATTRIBUTE_TYPE.integers),
  ];
}

export function encodeVector(name: string, values: Float32Array): Buffer {
  return sizedField(
    GRAPH.initializer,
    integerField(TENSOR.dimension, values.length),
    integerField(TENSOR.type, ELEMENT_TYPE.float),
    sizedField(TENSOR.name, name),
    sizedField(TENSOR.raw, Buffer.from(values.buffer)),
  );
}

/** Declares an input or an output. A string in `shape` names a size that varies. */
export function encodePort(
  side: 'input' | 'output',
  name: string,
  type: keyof typeof ELEMENT_TYPE,
  shape: readonly (number | string)[],
): Buffer {
  const dimensions = shape.map((size) =>
    sizedField(
      VALUE.dimension,
      typeof size === 'string' ? sizedField(VALUE.symbol, size) : integerField(VALUE.size, size),
    ),
  );
  const tensor = [
    integerField(VALUE.elementType, ELEMENT_TYPE[type]),
    sizedField(VALUE.shape, ...dimensions),
  ];
  return sizedField(
    GRAPH[side],
    sizedField(VALUE.name, name),
    sizedField(VALUE.type, sizedField(VALUE.tensorType, ...tensor)),
  );
}
