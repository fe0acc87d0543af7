import { expect, test, vi } from 'vitest';
import { createActor, fromCallback, SimulatedClock, toPromise } from 'xstate';
import { ask } from '../../src/actors/ask.ts';
import { daemonMachine } from '../../src/machines/daemon.ts';
import { supervisorMachine } from '../../src/machines/supervisor.ts';

function supervised() {
  const workers = [];
  const worker = fromCallback(({ receive, sendBack }) => {
    const own = { sendBack, running: true };
    workers.push(own);
    receive(({ request }) => request.reply.resolve(workers.length));
    return () => {
      own.running = false;
    };
  });
  const clock = new SimulatedClock();
  const actor = createActor(
    supervisorMachine({ title: 'helper', idleMs: 1000 }).provide({ actors: { worker } }),
    { clock },
  ).start();
  const address = { name: 'helper', send: (request) => actor.send({ type: 'request', request }) };
  return { workers, clock, call: () => ask(address, 'work', undefined) };
}

test('a worker starts at first need, and is released only after it has been idle', async () => {
  const { workers, clock, call } = supervised();
  expect(workers).toEqual([]);
  expect(await call()).toBe(1);
  clock.increment(5000);
  workers[0].sendBack({ type: 'drained' });
  clock.increment(999);
  expect(workers[0].running).toBe(true);
  clock.increment(1);
  expect(workers[0].running).toBe(false);
  expect(await call()).toBe(2);
});

test('a worker that dies is replaced at once, and one that keeps dying only after a rest', async () => {
  const { workers, clock, call } = supervised();
  await call();
  workers[0].sendBack({ type: 'died', cause: 'SIGSEGV' });
  expect(await call()).toBe(2);
  workers[1].sendBack({ type: 'died', cause: 'SIGSEGV' });
  await expect(call()).rejects.toThrow(/helper keeps stopping \(SIGSEGV\)/);
  clock.increment(250);
  expect(await call()).toBe(3);
});

test('a request that nobody answers ends at its deadline, and tells the actor', async () => {
  const send = vi.fn();
  await expect(ask({ name: 'mute', send }, 'work', undefined, { deadlineMs: 1 })).rejects.toMatchObject({
    code: 'timeout',
  });
  expect(send.mock.calls[0][0].call.signal.aborted).toBe(true);
});

function daemon(more) {
  const clock = new SimulatedClock();
  const effects = {
    actors: { idle: fromCallback(() => {}) },
    exitAfterMs: () => 1000,
    isRecording: () => false,
    onFailure: vi.fn(),
    flush: vi.fn(async () => {}),
    ...more,
  };
  return { ...effects, clock, root: createActor(daemonMachine(effects), { clock }).start() };
}

test('an actor that throws is restarted alone', () => {
  const starts = [];
  const actor = (name) =>
    fromCallback(({ receive }) => {
      starts.push(name);
      receive(() => {
        throw new Error('bug');
      });
    });
  const { root, clock, onFailure } = daemon({
    actors: { fragile: actor('fragile'), sturdy: actor('sturdy') },
  });
  root.system.get('fragile').send({ type: 'poke' });
  clock.increment(250);
  expect(starts).toEqual(['fragile', 'sturdy', 'fragile']);
  expect(onFailure).toHaveBeenCalledWith('fragile', new Error('bug'));
  expect(root.getSnapshot().status).toBe('active');
});

test('the daemon ends a while after its last client, unless it is recording', async () => {
  const recording = daemon({ isRecording: () => true });
  recording.clock.increment(1e6);
  expect(recording.flush).not.toHaveBeenCalled();

  const { root, clock, flush } = daemon();
  for (const type of ['client.came', 'client.came', 'client.left']) root.send({ type });
  clock.increment(1e6);
  root.send({ type: 'client.left' });
  clock.increment(999);
  expect(flush).not.toHaveBeenCalled();
  clock.increment(1);
  await toPromise(root);
  expect(flush).toHaveBeenCalledOnce();
});
