import { expect, test } from 'vitest';
import { describeMachine } from '../../scripts/charts/describe.js';
import { findMachines } from '../../scripts/charts/machines.js';
import { edgesTaken, namesIn } from '../../web/inspector/chart.ts';

const charts = new Map((await findMachines()).map(({ machine }) => [machine.id, describeMachine(machine)]));

const withAncestors = (ids) =>
  ids.flatMap((id) => id.split('.').map((_, depth, keys) => keys.slice(0, depth + 1).join('.')));

function taken(event, from, to) {
  const chart = charts.get(from[0].split('.')[0]);
  const states = (ids) => [...new Set(withAncestors(ids))];
  const edges = edgesTaken(chart, { event, from: states(from), to: states(to) });
  return edges.map(({ name, target }) => `${name}: ${target}`);
}

test('of the edges for an event, only the one that explains the change is lit', () => {
  expect(taken('start', ['capture.idle'], ['capture.starting'])).toEqual(['start: capture.starting']);
  const [spent, open] = ['spent', 'open'].map((key) => `searchSampler.emptyParsed.${key}`);
  const other = 'searchSampler.foundParsed.spent';
  expect(taken('searched', [open, other], [spent, other])).toEqual([`searched: ${spent}`]);
});

test("an event's own edge comes before an eventless one to the same place", () => {
  const step = [['supervisor.recovering'], ['supervisor.dormant']];
  expect(taken('release', ...step)).toEqual(['release: supervisor.dormant']);
  expect(taken('died', ...step)).toEqual(['always: supervisor.dormant']);
});

test('an eventless edge is lit when an event only changed what its guard sees', () => {
  const [from, to] = ['unattended', 'attended'].map((key) => `daemon.running.lifetime.${key}`);
  expect(taken('client.came', [from], [to])).toEqual([`always: ${to}`]);
});

test('the one region that is drawn stands for actors of any name', () => {
  const actor = (state) => `daemon.running.actors.${state}`;
  const now = [actor('novel.restarting'), actor('other.up')];
  expect(namesIn(actor('*.restarting'), withAncestors(now))).toEqual(['novel']);
  expect(namesIn(actor('*'), withAncestors(now))).toEqual(['novel', 'other']);
  expect(taken('xstate.error.actor.novel', [actor('novel.up'), actor('other.up')], now)).toEqual([
    `actor fails: ${actor('novel.restarting')}`,
  ]);
});
