/** The `operations` stream: what each changed rectangle of a frame is made from. */
import { area, contains, type Size, shift, whole } from '../pixels/rect.ts';
import type { ByteReader, ByteWriter } from './bytes.ts';
import { DamagedPictureError } from './damaged-picture.ts';
import { MAX_OPERATIONS, OPAQUE, type Operation } from './format.ts';

/** An operation's code is its place in this list. New kinds go at the end. */
const KINDS = ['copy', 'drawing', 'photo', 'video'] as const;

export function writeOperations(out: ByteWriter, operations: readonly Operation[], frame: number): void {
  for (const operation of operations) {
    const { x, y, width, height } = operation.rect;
    for (const value of [KINDS.indexOf(operation.kind), x, y, width, height]) out.number(value);
    if (operation.kind === 'copy') {
      out.number(frame - 1 - operation.frame);
      out.signed(operation.dx);
      out.signed(operation.dy);
    } else if (operation.kind === 'drawing') {
      for (const bits of [0, 8, 16]) out.byte(operation.background >> bits);
      out.number(operation.length);
    }
  }
}

export function readOperations(input: ByteReader, frame: number, size: Size): Operation[] {
  const operations: Operation[] = [];
  while (input.remaining > 0) {
    if (operations.push(readOperation(input, frame, size)) > MAX_OPERATIONS) {
      throw new DamagedPictureError('a record has too many operations');
    }
  }
  return operations;
}

function readOperation(input: ByteReader, frame: number, size: Size): Operation {
  const kind = KINDS[input.number()];
  if (!kind) throw new DamagedPictureError('an operation is damaged or needs a newer Afterimage');
  const rect = { x: input.number(), y: input.number(), width: input.number(), height: input.number() };
  if (area(rect) === 0 || !contains(whole(size), rect)) {
    throw new DamagedPictureError('an operation lies outside the frame');
  }
  if (kind === 'copy') {
    const copy = { kind, rect, frame: frame - 1 - input.number(), dx: input.signed(), dy: input.signed() };
    if (copy.frame < 0 || !contains(whole(size), shift(rect, copy.dx, copy.dy))) {
      throw new DamagedPictureError('a copy has no source');
    }
    return copy;
  }
  if (kind === 'drawing') {
    const background = OPAQUE | input.byte() | (input.byte() << 8) | (input.byte() << 16);
    return { kind, rect, background, length: input.number() };
  }
  return { kind, rect };
}
