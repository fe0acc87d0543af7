import { existsSync } from 'node:fs';
import { Governance } from '../../adapters/data-folder/governance.ts';
import { readIntent } from '../../adapters/data-folder/intent-file.ts';
import type { DataFolder } from '../../adapters/data-folder/paths.ts';
import { isPaused } from '../../domain/recording/intent.ts';
import { keySettings } from '../../domain/settings/catalog.ts';
import { DaemonClient } from './client.ts';
import { print, printJson } from './output.ts';

export async function status(folder: DataFolder, { json }: { json?: boolean }): Promise<void> {
  const client = await DaemonClient.ifRunning(folder);
  if (!client) {
    const { intent } = readIntent(folder.intent);
    const [recording, paused] = [intent.recording !== undefined, isPaused(intent, Date.now())];
    const next = existsSync(folder.vault)
      ? 'The vault is locked.'
      : recording
        ? 'Recording resumes when it starts: run `afterimage record`.'
        : '`afterimage record` starts recording.';
    if (json) printJson({ running: false, home: folder.home, recording, paused });
    else print(`The daemon is not running. ${next}${paused ? ' Afterimage is paused.' : ''}`);
    return;
  }
  const answer = await client.status().finally(() => client.close());
  if (json) return printJson({ running: true, ...answer });
  const { message, pipeline, last_frame_timestamp, clients, capture_session, version } = answer.health;
  const rows = [
    ['Daemon', `version ${version}, process ${answer.pid}`],
    ['Data folder', answer.home],
    ['REST API', answer.url ?? 'not listening'],
    ['MCP clients', clients],
    ['Live capture', [capture_session.state, capture_session.last_error].filter(Boolean).join(': ')],
    ['Last frame', last_frame_timestamp ?? 'none'],
    [
      'Since start',
      `${pipeline.frames_stored} frames stored, ${pipeline.text_backlog} being read, ${pipeline.frames_skipped} skipped, ${pipeline.frames_lost} lost`,
    ],
  ];
  print([message, ...rows.map(([name, value]) => `  ${String(name).padEnd(14)}${value}`)].join('\n'));
}

export async function stop(folder: DataFolder): Promise<void> {
  // With no daemon there may still be an intent to clear, which a keeper or a client would act on.
  const client =
    (await DaemonClient.ifRunning(folder)) ??
    (readIntent(folder.intent).intent.recording && (await DaemonClient.start(folder)));
  await client?.stop();
  print(client ? 'Stopped. Everything is stored.' : 'The daemon is not running.');
}

export async function setPause(
  folder: DataFolder,
  operation: 'pause' | 'resume',
  duration?: string,
): Promise<void> {
  const client = await DaemonClient.start(folder);
  await client.call(operation, { duration });
  const { message, recording } = (await client.status()).health;
  client.close();
  print(operation === 'pause' ? message : `Resumed. ${recording.enabled ? 'Recording goes on.' : message}`);
}

export function printToken(folder: DataFolder): void {
  const governance = new Governance(folder);
  const [problem] = governance.settings.problems([keySettings]);
  if (problem) throw new Error(problem);
  print(governance.keys()[0] ?? '');
}
