#!/usr/bin/env node
// Each branch loads only its own modules: clients start the shim often, and wait for it.
const [command, ...rest] = process.argv.slice(2);

try {
  if (command === 'mcp' && rest.length === 0) (await import('./transports/attach/shim.ts')).runShim();
  else if (command === 'daemon')
    await (await import('./daemon/main.ts')).runDaemon(rest.includes('--revive'));
  else await (await import('./transports/cli/program.ts')).runCommandLine();
} catch (error) {
  process.stderr.write(`afterimage: ${error instanceof Error ? error.message : error}\n`);
  process.exit(1);
}
