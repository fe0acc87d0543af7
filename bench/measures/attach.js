import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { Daemon, MAIN } from '../daemon.js';
import { Stage } from '../stage/stage.js';
import { median } from './statistics.js';

const TRIALS = 20;
const TIMEOUT_MS = 30_000;
const INITIALIZE = {
  jsonrpc: '2.0',
  id: 1,
  method: 'initialize',
  params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'bench', version: '1' } },
};

async function timeAttach(options) {
  const began = performance.now();
  const shim = spawn(process.execPath, [MAIN, 'mcp'], {
    ...options,
    stdio: ['pipe', 'pipe', 'inherit'],
    timeout: TIMEOUT_MS,
  });
  const exited = once(shim, 'exit');
  shim.stdin.write(`${JSON.stringify(INITIALIZE)}\n`);
  try {
    for await (const line of createInterface({ input: shim.stdout })) {
      const { id, result } = JSON.parse(line);
      if (id !== INITIALIZE.id) continue;
      if (result) return performance.now() - began;
      throw new Error(`\`afterimage mcp\` refused to initialize: ${line}`);
    }
    throw new Error('`afterimage mcp` ended without an answer to initialize.');
  } finally {
    shim.stdin.end();
    await exited;
  }
}

async function timeBareNode(options) {
  const began = performance.now();
  await once(spawn(process.execPath, ['-e', '0'], options), 'exit');
  return performance.now() - began;
}

/** From spawning the stdio shim to its first answer, with a daemon running, against Node doing nothing. */
export async function measureAttach() {
  const stage = await Stage.start({ width: 1920, height: 1080 });
  const daemon = await Daemon.start(stage.desktop);
  await daemon.catchUp();
  const [attach, bare] = [[], []];
  for (let trial = 0; trial < TRIALS; trial++) {
    attach.push(await timeAttach(daemon.options));
    bare.push(await timeBareNode(daemon.options));
  }
  await daemon.stop();
  await stage.stop();
  return { medianMs: median(attach), bareNodeMs: median(bare) };
}
