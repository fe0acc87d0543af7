import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { defer } from '../cleanup.js';

/** Node does not pass on a child's resource usage, and the shell's `times` does. */
const TIMED = '"$@" 3>&-; status=$?; times >&3; exit $status';

/**
 * Runs a program to its end, and gives its output and the CPU time of it and the children it waited for.
 * It has a process group of its own, so that Ctrl-C cannot stop it half way unless it is `interruptible`.
 */
export async function timedRun([command, ...args], { env, cwd, interruptible = true, timeoutMs = 900_000 }) {
  const shell = spawn('bash', ['-c', TIMED, 'bash', command, ...args], {
    env,
    cwd,
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
  });
  const exited = once(shell, 'exit');
  const kill = () => {
    if (shell.exitCode === null && shell.signalCode === null) process.kill(-shell.pid, 'SIGKILL');
  };
  const deadline = setTimeout(kill, timeoutMs);
  const release = defer(async () => {
    if (interruptible) kill();
    await exited;
    clearTimeout(deadline);
  });
  const [[status], stdout, stderr, times] = await Promise.all([exited, ...shell.stdio.slice(1).map(text)]);
  await release();
  if (status !== 0) {
    const ending = status === null ? 'was cut short' : `exited with ${status}`;
    throw new Error(`\`${[command, ...args].join(' ')}\` ${ending}. ${stderr.trim()}`);
  }
  const ofChildren = [...times.matchAll(/(\d+)m(\d+)[.,](\d+)s/g)].slice(2);
  const seconds = ofChildren.map(([, minutes, whole, part]) => minutes * 60 + Number(`${whole}.${part}`));
  return { stdout, cpuSeconds: seconds[0] + seconds[1] };
}
