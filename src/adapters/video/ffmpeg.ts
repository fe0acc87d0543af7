import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, open, rm, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { promisify } from 'node:util';
import { Fault, messageOf, systemCode } from '../../domain/fault.ts';
import type { Size } from '../../domain/pixels/rect.ts';

export interface TimedJpeg {
  readonly jpeg: Uint8Array;
  readonly atMs: number;
}

export interface VideoRequest {
  readonly program: string;
  readonly path: string;
  readonly size: Size;
  readonly durationMs: number;
  readonly pictures: AsyncIterable<TimedJpeg>;
  readonly signal: AbortSignal;
}

/** MP4 keeps a picture's length in 31 bits, which ends at about 37 hours. Well before that, it is repeated. */
const LONGEST_HOLD_MS = 3_600_000;

const HOW_TO_GET: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'brew install ffmpeg',
  win32: 'winget install Gyan.FFmpeg',
};

/** The flag that keeps each picture's own time. It was renamed in 5.1, and builds from git have no number. */
async function timingFlag(program: string): Promise<string> {
  const { stdout } = await promisify(execFile)(program, ['-version']).catch((error: unknown) => {
    const command = HOW_TO_GET[process.platform] ?? 'sudo apt-get install ffmpeg';
    throw new Fault(
      'unavailable',
      `Exporting needs ffmpeg, which did not run (${messageOf(error)}). Install it with \`${command}\`, or set AFTERIMAGE_FFMPEG to its path.`,
    );
  });
  const [, major = '99', minor = '0'] = /version n?(\d+)\.(\d+)/.exec(stdout) ?? [];
  return Number(major) * 100 + Number(minor) < 501 ? '-vsync' : '-fps_mode';
}

/** IVF is the simplest container that gives each picture a time, so a still hour costs one picture rather than thousands. */
async function* toIvf({ size, pictures, durationMs }: VideoRequest): AsyncGenerator<Uint8Array> {
  const header = Buffer.alloc(32);
  header.write('DKIF\0\0\x20\0MJPG', 'latin1');
  header.writeUInt16LE(size.width, 12);
  header.writeUInt16LE(size.height, 14);
  header.writeUInt32LE(1000, 16);
  header.writeUInt32LE(1, 20);
  yield header;
  let last: TimedJpeg | undefined;
  const packet = ({ jpeg, atMs }: TimedJpeg): Buffer => {
    // Times must rise, and two frames can fall in one millisecond.
    last = { jpeg, atMs: Math.max(atMs, (last?.atMs ?? -1) + 1) };
    const head = Buffer.alloc(12);
    head.writeUInt32LE(jpeg.length);
    head.writeBigUInt64LE(BigInt(last.atMs), 4);
    return Buffer.concat([head, jpeg]);
  };
  function* holdUntil(atMs: number): Generator<Buffer> {
    while (last && atMs - last.atMs > LONGEST_HOLD_MS)
      yield packet({ ...last, atMs: last.atMs + LONGEST_HOLD_MS });
  }
  for await (const picture of pictures) {
    yield* holdUntil(picture.atMs);
    yield packet(picture);
  }
  yield* holdUntil(durationMs);
  // A video ends with its last picture, so that one is given again at the end.
  if (last) yield packet({ jpeg: last.jpeg, atMs: durationMs - 1 });
}

/** Takes the name first, so that no file is ever overwritten, not even one that appears meanwhile. */
async function reserve(path: string): Promise<void> {
  try {
    await mkdir(dirname(path), { recursive: true });
    await (await open(path, 'wx', 0o600)).close();
  } catch (error) {
    const taken =
      systemCode(error) === 'EEXIST' &&
      error instanceof Error &&
      'syscall' in error &&
      error.syscall === 'open';
    const why = taken
      ? 'already exists, and is never overwritten'
      : `cannot be written (${messageOf(error)})`;
    throw new Fault(
      taken ? 'invalid_state' : 'invalid_arguments',
      `${path} ${why}. Give another output_path.`,
    );
  }
}

/** Streams the pictures into a new MP4, and gives its size in bytes. A failed or cancelled one leaves no file. */
export async function writeVideo(request: VideoRequest): Promise<number> {
  const { program, path, signal } = request;
  const timing = await timingFlag(program);
  await reserve(path);
  // With no frame rate guessed from the first pictures, the last one lasts a millisecond, and the length is exact.
  const input = [
    '-v',
    'error',
    '-fpsprobesize',
    '0',
    '-f',
    'ivf',
    '-i',
    'pipe:0',
    timing,
    'passthrough',
    '-enc_time_base',
    '1/1000',
  ];
  const output = [
    '-c:v',
    'libx264',
    '-preset',
    'veryfast',
    '-crf',
    '20',
    '-bf',
    '0',
    '-g',
    '60',
    '-pix_fmt',
    'yuv420p',
    '-movflags',
    '+faststart',
  ];
  const child = spawn(program, [...input, ...output, '-f', 'mp4', '-y', `file:${path}`], {
    stdio: ['pipe', 'ignore', 'pipe'],
    windowsHide: true,
  });
  const [exited, complaint] = [once(child, 'close'), text(child.stderr)];
  try {
    // When ffmpeg ends early, the pipe breaks, and its own words say why.
    await pipeline(toIvf(request), child.stdin, { signal }).catch((error: unknown) => {
      if (error instanceof Fault || signal.aborted) throw error;
    });
    const [code] = await exited;
    signal.throwIfAborted();
    if (code !== 0)
      throw new Fault(
        'unavailable',
        `ffmpeg failed: ${(await complaint).trim().slice(-400)}. It needs libx264, and room on the disk.`,
      );
    return (await stat(path)).size;
  } catch (error) {
    child.kill('SIGKILL');
    await exited.catch(() => {});
    await rm(path, { force: true });
    throw error;
  }
}
