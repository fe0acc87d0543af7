import { expect, test } from 'vitest';
import { personalCovers } from '../../src/actors/history/personal-covers.ts';
import { Views } from '../../src/actors/live/view.ts';
import { createBitmap } from '../../src/domain/pixels/bitmap.ts';
import { answer } from '../../src/domain/request.ts';

const call = { signal: new AbortController().signal };
const bitmap = createBitmap({ width: 4, height: 4 });
const actor = (handlers) => ({ name: 'actor', send: ({ type, reply }) => answer(reply, handlers[type]) });

/** The real reader cannot be made to fail from outside. */
function withBrokenReader(redactSecrets) {
  const read = () => Promise.reject(new Error('The model is missing.'));
  return {
    gate: actor({ read, admit: () => 'open', rules: () => ({ redactSecrets }) }),
    textReader: actor({ read }),
    screen: actor({ shoot: () => ({ bitmap, at: 0, panes: [], source: {}, label: 'monitor 1' }) }),
    pool: actor({ pack: () => ({}), render: () => ({ bytes: 'picture' }), decodeFrame: () => bitmap }),
    storeReader: actor({ frameDetails: () => ({ windows: [] }) }),
  };
}

test('a live picture whose text cannot be read is given only when redaction is off', async () => {
  const view = (redacts) => new Views(withBrokenReader(redacts)).view({ client: 'one', source: {} }, call);
  await expect(view(true)).rejects.toThrow(/withheld.*The model is missing.*--use-pii-removal false/);
  expect(await view(false)).toMatchObject({
    picture: { bytes: 'picture' },
    textProblem: 'The model is missing.',
  });
});

test('the privacy filter fails when an added picture cannot be read, whatever the settings', async () => {
  await expect(personalCovers(withBrokenReader(false), 1, [], call)).rejects.toMatchObject({
    code: 'unavailable',
    message: expect.stringMatching(/^privacy_filter_unavailable/),
  });
});
