/**
 * docs/picture-format.md as a program: slow, trusting, and sharing no code with the real decoder.
 * It leaves video areas as they were.
 */
import { constants, inflateRawSync } from 'node:zlib';

const STREAMS =
  'operations numbers tags shapeHigh shapeLow runs shifts tops heights sourceHigh sourceLow ink colours';

const unfold = (number) => (number % 2 === 0 ? number / 2 : -(number + 1) / 2);
const colourOf = (red, green, blue) => (red & 255) | ((green & 255) << 8) | ((blue & 255) << 16);
const channels = (colour) => [colour & 255, (colour >> 8) & 255, (colour >> 16) & 255];

function reader(bytes) {
  let at = 0;
  const byte = () => bytes[at++];
  const number = () => {
    const low = byte();
    return low < 128 ? low : low - 128 + 128 * number();
  };
  const part = () => {
    const length = number();
    at += length;
    return bytes.subarray(at - length, at);
  };
  return { byte, number, part, more: () => at < bytes.length };
}

/** Every frame of the chain, as R, G, B, A bytes. */
export function decodeBySpecification(records) {
  const chain = { frames: [], palette: [undefined], pixels: [], columns: [], shapes: [], instructions: [] };
  for (const record of records) {
    const input = reader(record);
    input.byte();
    if (input.number() === 0) Object.assign(chain, { width: input.number(), height: input.number() });
    const isPacked = input.number() > 0;
    const stored = input.part();
    const body = reader(isPacked ? inflateRawSync(stored, { finishFlush: constants.Z_SYNC_FLUSH }) : stored);
    const streams = Object.fromEntries(
      STREAMS.split(' ').map((name) => [name, reader(body.more() ? body.part() : [])]),
    );
    streams.source = () => streams.sourceHigh.number() * 256 + streams.sourceLow.byte();

    const firstShape = chain.shapes.length;
    readPixels(chain, streams, readShapes(chain, streams));
    applyOperations(chain, streams.operations, readInstructions(chain, streams, firstShape), input);
  }
  return chain.frames.map((frame) => new Uint8Array(frame.map((colour) => colour | (255 << 24)).buffer));
}

/** Gives the number of new pixels. */
function readShapes({ columns, shapes, pixels }, streams) {
  let first = pixels.length;
  let start = columns.length;
  let top = 0;
  while (streams.runs.more()) {
    const code = streams.runs.number();
    if (code === 0) {
      shapes.push(columns.slice(start));
      start = columns.length;
    } else if (code === 1) {
      const height = streams.heights.byte();
      top += streams.tops.byte();
      columns.push({ first, height, top });
      first += height;
    } else {
      const [source, shift] = [streams.source(), streams.shifts.byte()];
      for (let at = source; at < source + code - 1; at++)
        columns.push({ ...columns[at], top: columns[at].top + shift });
    }
  }
  return first - pixels.length;
}

function readPixels({ palette, pixels }, { ink, colours }, count) {
  const isWide = palette.length - 1 >= 32_768;
  let [red, green, blue] = [0, 0, 0];
  for (let left = count; left > 0; left--) {
    const code = ink.byte() + 256 * ink.byte() + (isWide ? 65_536 * ink.byte() : 0);
    if (code === 0) {
      const g = colours.byte();
      [green, red, blue] = [green + g, red + g + colours.byte(), blue + g + colours.byte()];
      palette.push(colourOf(red, green, blue));
    }
    pixels.push(code === 0 ? palette.at(-1) : palette[code]);
  }
}

/** Gives the new instructions. */
function readInstructions({ instructions }, streams, firstShape) {
  const start = instructions.length;
  let newShape = firstShape;
  while (streams.tags.more()) {
    const tag = streams.tags.byte();
    if (tag < 16) {
      const code = streams.shapeHigh.byte() * 256 + streams.shapeLow.byte();
      instructions.push([tag, code === 0 ? newShape++ : code - 1]);
    } else if (tag < 31) {
      instructions.push([tag, streams.numbers.number()]);
    } else {
      const [count, source] = [streams.numbers.number(), streams.source()];
      for (let at = source; at < source + count; at++) instructions.push(instructions[at]);
    }
  }
  return instructions.slice(start);
}

function applyOperations(chain, input, instructions, attachments) {
  const { frames } = chain;
  const frame = frames.at(-1)?.slice() ?? new Int32Array(chain.width * chain.height);
  while (input.more()) {
    const [kind, left, top, width, height] = Array.from({ length: 5 }, input.number);
    const isInside = (x, y) => x >= left && x < left + width && y >= top && y < top + height;
    const paint = (x0, y0, across, down, colourAt) => {
      for (let y = y0; y < y0 + down; y++) {
        for (let x = x0; x < x0 + across; x++)
          if (isInside(x, y)) frame[y * chain.width + x] = colourAt(x, y);
      }
    };
    if (kind === 0) {
      const [source, dx, dy] = [
        frames.at(-1 - input.number()),
        unfold(input.number()),
        unfold(input.number()),
      ];
      paint(left, top, width, height, (x, y) => source[(y + dy) * chain.width + x + dx]);
    } else if (kind === 1) {
      const background = colourOf(input.byte(), input.byte(), input.byte());
      paint(left, top, width, height, () => background);
      draw(chain, instructions.splice(0, input.number()), left, top, paint);
    } else if (kind === 2) {
      const planes = inflateRawSync(attachments.part());
      const at = (x, y) => channels(isInside(x, y) ? frame[y * chain.width + x] : 0);
      paint(left, top, width, height, (x, y) => {
        const [g, r, b] = [0, 1, 2].map((plane) => planes[(plane * height + y - top) * width + x - left]);
        const [before, above, corner] = [at(x - 1, y), at(x, y - 1), at(x - 1, y - 1)];
        return colourOf(...[g + r, g, g + b].map((miss, c) => before[c] + above[c] - corner[c] + miss));
      });
    } else {
      attachments.part();
    }
  }
  frames.push(frame);
}

function draw({ shapes, pixels }, instructions, left, top, paint) {
  let [x, y, cursor, colour, width] = [left, top, left, 0, 0];
  for (const [tag, value] of instructions) {
    if (tag < 16) {
      cursor += tag;
      for (const column of shapes[value]) {
        const start = y + ((column.top << 24) >> 24);
        paint(cursor++, start, 1, column.height, (_, row) => pixels[column.first + row - start]);
      }
    }
    if (tag === 16) x += unfold(value);
    if (tag === 17) y += unfold(value);
    if (tag === 16 || tag === 17) cursor = x;
    if (tag === 18) colour = value;
    if (tag === 19) width = value;
    if (tag === 20) paint(x, y, width, value, () => colour);
  }
}
