import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadSettings } from '../../src/adapters/data-folder/settings-files.ts';
import {
  bufferSettings,
  portSettings,
  recordingSettings,
  visionSettings,
} from '../../src/domain/settings/catalog.ts';
import { temporaryFolder } from '../support/app.js';

function load({ project, home: dotenv, config, ...rest }) {
  const [home, cwd] = [temporaryFolder(), temporaryFolder()];
  if (project) writeFileSync(join(cwd, '.env'), project);
  if (dotenv) writeFileSync(join(home, '.env'), dotenv);
  if (config) writeFileSync(join(home, 'config.json'), config);
  return loadSettings({ home, cwd, env: {}, ...rest });
}

test('a flag beats the environment, which beats the project, which beats the data folder', () => {
  const sources = {
    flags: { WEBP_QUALITY: '1' },
    env: { webp_quality: '2' },
    project: 'WEBP_QUALITY=3',
    home: 'WEBP_QUALITY=4',
    config: '{"webpQuality":5}',
  };
  const qualities = [0, 1, 2, 3, 4, 5].map(
    (skip) =>
      load(Object.fromEntries(Object.entries(sources).slice(skip))).settings.read(bufferSettings)
        .WEBP_QUALITY,
  );
  expect(qualities).toEqual([1, 2, 3, 4, 5, 75]);
});

test.each([
  ['a BOM and CRLF', '\uFEFFMAX_FRAME_BUFFER=7\r\nOTHER=1\r\n'],
  ['export, quotes and comments', '# mine\nexport MAX_FRAME_BUFFER = "7" # frames\n'],
  ['lower case and old Mac line ends', "a=1\rmax_frame_buffer='7'\r"],
  ['UTF-16 from PowerShell', Buffer.from('\uFEFFMAX_FRAME_BUFFER=7\r\n', 'utf16le')],
])('.env is read with %s', (_, home) => {
  const { settings, warnings } = load({ home });
  expect([settings.read(bufferSettings).MAX_FRAME_BUFFER, warnings]).toEqual([7, []]);
});

test('config.json may have a BOM, comments, trailing commas and short names', () => {
  const { settings, warnings } = load({
    config:
      '\uFEFF{ // mine\r\n "cpu-budget": "10", "monitors": [1, "DP-2"], "port": null, "colour": 1,\r\n}',
  });
  expect(settings.read(recordingSettings)).toMatchObject({
    AFTERIMAGE_CPU_BUDGET: 10,
    AFTERIMAGE_MONITORS: ['1', 'DP-2'],
  });
  expect(warnings).toEqual([expect.stringMatching(/"colour" in .*config\.json is not a setting/)]);
});

test('a project’s .env gives no URL, path or recording setting, and says where they belong', () => {
  const { settings, warnings } = load({
    project:
      'ANTHROPIC_BASE_URL=http://x\nAFTERIMAGE_PORT=1\nAFTERIMAGE_HOME=/x\nDATABASE_URL=y\nWEBP_QUALITY 5',
  });
  expect([
    settings.read(visionSettings).ANTHROPIC_BASE_URL,
    settings.read(portSettings).AFTERIMAGE_PORT,
  ]).toEqual([undefined, undefined]);
  expect(warnings).toEqual([
    expect.stringMatching(/^Line 5 .* Write it as WEBP_QUALITY=value/),
    ...['ANTHROPIC_BASE_URL', 'AFTERIMAGE_PORT', 'AFTERIMAGE_HOME'].map((name) =>
      expect.stringMatching(`^${name} in .* was ignored.*environment`),
    ),
  ]);
});

test('a virtualenv named .env is no trouble', () => {
  const cwd = temporaryFolder();
  mkdirSync(join(cwd, '.env'));
  expect(load({ cwd }).warnings).toEqual([]);
});

test('a wrong value names its setting, place and range, and never repeats a secret', () => {
  const { settings } = load({
    home: 'PHASH_DEDUPE_THRESHOLD=65\nANTHROPIC_API_KEY=“sk-secret”\nANTHROPIC_BASE_URL=user:pass@proxy',
  });
  expect(() => settings.read(bufferSettings)).toThrow(
    /PHASH_DEDUPE_THRESHOLD is "65" in .*\.env\. Set it to a whole number from 0 to 64/,
  );
  const [problem] = settings.problems([visionSettings]);
  expect(problem).toMatch(/ANTHROPIC_API_KEY.*curly quotes.*ANTHROPIC_BASE_URL.*https:/);
  expect(problem).not.toMatch(/sk-secret|user:pass/);
});

test('a broken config.json resolves nothing, as it may have named another base URL', () => {
  expect(() =>
    load({ config: '{"ANTHROPIC_BASE_URL": "http://proxy"' }).settings.read(visionSettings),
  ).toThrow(/config\.json cannot be read/);
});
