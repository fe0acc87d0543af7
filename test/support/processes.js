import { readdirSync, readFileSync } from 'node:fs';

function read(pid, file) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

export function isAlive(pid) {
  return /\) [^Z]/.test(read(pid, 'stat'));
}

export function environmentOf(pid) {
  return read(pid, 'environ');
}

/** The processes that a test's own data folder has caused, whose command line matches. */
export function processesOf(home, command = /./) {
  return readdirSync('/proc')
    .filter((pid) => /^\d+$/.test(pid) && environmentOf(pid).split('\0').includes(`AFTERIMAGE_HOME=${home}`))
    .filter((pid) => command.test(read(pid, 'cmdline').replaceAll('\0', ' ').trim()))
    .map(Number);
}
