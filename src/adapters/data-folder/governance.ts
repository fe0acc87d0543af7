import type { z } from 'zod';
import { type Intent, isPaused, type RecordingOrder } from '../../domain/recording/intent.ts';
import { DAEMON_GROUPS, keySettings } from '../../domain/settings/catalog.ts';
import type { Settings } from '../../domain/settings/resolve.ts';
import { storedKey } from './api-key.ts';
import { readIntent, writeIntent } from './intent-file.ts';
import { PagePasses } from './page-passes.ts';
import type { DataFolder } from './paths.ts';
import { loadSettings } from './settings-files.ts';

/** What governs the daemon: the user's stored intent, and the settings that follow from it. */
export class Governance {
  readonly passes: PagePasses;
  readonly #folder: DataFolder;
  /** As it was at the start: the telemetry SDK's variables are written into the live one. */
  readonly #ownEnv = { ...process.env };
  #intent: Intent;
  #intentProblem: string | undefined;
  #settings: Settings;
  #saved: Promise<unknown> = Promise.resolve();

  constructor(folder: DataFolder) {
    const { intent, problem } = readIntent(folder.intent);
    this.passes = new PagePasses(folder.pageSecret);
    this.#folder = folder;
    this.#intent = intent;
    this.#intentProblem = problem;
    this.#settings = this.settingsUnder(intent.recording).settings;
  }

  get intent(): Intent {
    return this.#intent;
  }

  get settings(): Settings {
    return this.#settings;
  }

  get problems(): string[] {
    return [...(this.#intentProblem ? [this.#intentProblem] : []), ...this.#settings.problems(DAEMON_GROUPS)];
  }

  /** The keys of the REST API: the user's own, if any, and then the stored one. */
  keys(): string[] {
    const own = Object.values(this.readOrDefault(keySettings)).filter((key) => key !== undefined);
    return [...own, storedKey(this.#folder.key)];
  }

  isPaused(): boolean {
    return isPaused(this.#intent, Date.now());
  }

  /** For settings whose defaults are harmless. A wrong value is among `problems`, and the daemon goes on. */
  readOrDefault<Group extends z.ZodObject>(group: Group): z.output<Group> {
    return this.#settings.problems([group]).length > 0 ? group.parse({}) : this.#settings.read(group);
  }

  settingsUnder(order: RecordingOrder | undefined): ReturnType<typeof loadSettings> {
    return loadSettings({ home: this.#folder.home, env: order?.env ?? this.#ownEnv, flags: order?.flags });
  }

  /** Reads the files again, so that mending one needs no restart. */
  refresh(): void {
    this.#settings = this.settingsUnder(this.#intent.recording).settings;
  }

  /** Holds at once. The promise says when it is on the disk too. */
  change(change: Partial<Intent>): Promise<void> {
    const intent = { ...this.#intent, ...change };
    this.#intent = intent;
    this.#intentProblem = undefined;
    this.refresh();
    const saved = this.#saved.then(() => writeIntent(this.#folder.intent, intent));
    this.#saved = saved.catch(() => {});
    return saved;
  }
}
