// Runs a machine through every state that it can reach, and sends it every request in each.
import { createActor, fromCallback, SimulatedClock } from 'xstate';
import { getStateNodes } from 'xstate/graph';

/** More than any one event consults. Past it, the guards' answers contradict each other and eventless transitions loop. */
const MOST_GUARD_CALLS = 100;

const nodesOf = (machine) => [machine.root, ...getStateNodes(machine.root)];

/** Every way in which the named guards can answer, as the sets of those that pass. */
function verdictsOf(machine) {
  const names = Object.keys(machine.implementations.guards);
  return names.reduce((sets, name) => sets.flatMap((set) => [set, [...set, name]]), [[]]);
}

/** The machine with children that only listen, and guards that answer as the run that has the stage tells them. */
function stageFor(machine) {
  const each = (kind, make) =>
    Object.fromEntries(Object.keys(machine.implementations[kind]).map((name) => [name, make(name)]));
  const child = fromCallback(({ receive }) => {
    const own = { running: true, received: [] };
    stage.run.children.push(own);
    receive((event) => own.received.push(event));
    return () => Object.assign(own, { running: false });
  });
  const guards = each('guards', (name) => () => stage.run.passes(name));
  const stage = { logic: machine.provide({ actors: each('actors', () => child), guards }), run: undefined };
  return stage;
}

/** A real actor, on a clock that stands still, that has been sent the events of a path. */
class Run {
  children = [];
  error;
  #stage;
  #events;
  #passing;
  #guardCalls = 0;

  constructor({ stage, input, events = {} }, [first, ...moves]) {
    this.#stage = Object.assign(stage, { run: this });
    this.#events = events;
    this.#passing = first.passing;
    this.actor = createActor(stage.logic, { input, clock: new SimulatedClock() });
    this.actor.subscribe({ error: (error) => Object.assign(this, { error }) });
    this.actor.start();
    for (const move of moves) this.send(move);
  }

  passes(guard) {
    if (++this.#guardCalls > MOST_GUARD_CALLS) throw new Error('the guards contradict each other');
    return this.#passing.includes(guard);
  }

  get isImpossible() {
    return this.#guardCalls > MOST_GUARD_CALLS;
  }

  get isActive() {
    return this.actor.getSnapshot().status === 'active';
  }

  get name() {
    return JSON.stringify(this.actor.getSnapshot().value);
  }

  /** Gives the event's reply, which knows whether it has been settled. */
  send({ type, passing }) {
    const settle = () => Object.assign(reply, { settled: true });
    const reply = { settled: false, resolve: settle, reject: settle };
    this.#passing = passing;
    this.#guardCalls = 0;
    this.#stage.run = this;
    this.actor.send({ type, reply, error: new Error('on purpose'), ...this.#events[type]?.(reply) });
    return reply;
  }

  /** What can happen next: any event that an active state takes, timers and children's ends included. */
  moves(verdicts, requests) {
    const snapshot = this.actor.getSnapshot();
    const active = nodesOf(snapshot.machine).filter((node) => isIn(snapshot, node));
    const types = new Set([...requests, ...active.flatMap((node) => [...node.transitions.keys()])]);
    return this.isActive ? [...types].flatMap((type) => verdicts.map((passing) => ({ type, passing }))) : [];
  }
}

const isIn = (snapshot, { path }) => path.length === 0 || snapshot.matches(path.join('.'));

const carries = (value, reply) =>
  value === reply ||
  (value?.constructor === Object && Object.values(value).some((part) => carries(part, reply)));

/** Why the request that ends this path goes unanswered, if it does. */
function neglect(subject, path, verdicts) {
  const ask = () => {
    const run = new Run(subject, path.slice(0, -1));
    const known = run.children.length;
    const reply = run.send(path.at(-1));
    const isWorking = () => run.children.slice(known).some(({ running }) => running);
    const isAnswered = () =>
      reply.settled ||
      run.children.some(({ running, received }) => running && received.some((one) => carries(one, reply)));
    return { run, isWorking, isAnswered };
  };
  const { run, isWorking, isAnswered } = ask();
  if (isAnswered()) return undefined;
  if (!isWorking()) return 'is dropped';
  // The machine may keep a reply while a child that it has just started works, if it answers however that ends.
  const forgetful = run.moves(verdicts, subject.requests).find((move) => {
    const later = ask();
    later.run.send(move);
    return !later.run.isImpossible && !later.isWorking() && !later.isAnswered();
  });
  return forgetful && `is forgotten after ${forgetful.type}`;
}

/**
 * Gives a sentence for each hole in a machine. `requests` are the types of the events that have a reply, and `events`
 * makes the fields that an event needs, by type.
 */
export function holesIn({ machine, requests, input, events }) {
  const subject = { stage: stageFor(machine), requests, input, events };
  const verdicts = verdictsOf(machine);
  const holes = new Set();
  const seen = new Map();
  const paths = verdicts.map((passing) => [{ passing }]);
  for (const path of paths) {
    const run = new Run(subject, path);
    if (run.isImpossible) continue;
    const { type = 'starting', from = 'the beginning' } = path.at(-1);
    const problem = run.error
      ? `throws: ${run.error.message}`
      : requests.includes(type) && neglect(subject, path, verdicts);
    if (problem) holes.add(`${type} in ${from} ${problem}`);
    if (run.error || seen.has(run.name)) continue;
    seen.set(run.name, run.actor.getSnapshot());
    paths.push(...run.moves(verdicts, requests).map((move) => [...path, { ...move, from: run.name }]));
  }
  for (const node of nodesOf(machine)) {
    const isPassedThrough = node.always?.some(({ guard }) => !guard);
    if (!isPassedThrough && ![...seen.values()].some((snapshot) => isIn(snapshot, node)))
      holes.add(`${node.id} is never reached`);
    for (const { id, onError } of node.invoke)
      if (!onError) holes.add(`${node.id} invokes ${id} with no onError`);
  }
  return [...holes];
}
