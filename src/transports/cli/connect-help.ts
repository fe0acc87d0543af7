import { ENTRY } from '../../adapters/data-folder/build.ts';
import { homeOf } from '../../adapters/data-folder/paths.ts';
import { shellWord } from './output.ts';

/** How to add the server to a client, with absolute paths, since clients start it without the user's PATH. */
export function connectHelp(home: string): string {
  const args = [ENTRY, 'mcp', ...(home === homeOf('') ? [] : ['--data-dir', home])];
  const config = JSON.stringify({ mcpServers: { afterimage: { command: process.execPath, args } } });
  return [
    'To connect Claude Code:',
    `  claude mcp add --scope user afterimage -- ${[process.execPath, ...args].map(shellWord).join(' ')}`,
    'For Claude Desktop, Cursor and other MCP clients, add this to their configuration:',
    `  ${config}`,
  ].join('\n');
}
