// Reads a machine's definition into what its picture shows: states, the lines inside them, and transitions.
import { toDirectedGraph } from 'xstate/graph';
import { EACH } from './machines.js';

function guardName(guard) {
  if (typeof guard === 'string') return guard;
  if (typeof guard === 'object') return guard.type;
  // XState's `not`, `and` and `or` keep their operands.
  const operands = guard.guards?.map(guardName);
  if (!operands) return '…';
  return guard.name === 'not' ? `not ${operands[0]}` : operands.join(` ${guard.name} `);
}

function actorName({ id, src }) {
  if (id === EACH) return 'actor';
  return src.startsWith('xstate.') ? id : src;
}

function eventName({ eventType, delay, source }) {
  if (eventType === '') return 'always';
  if (delay !== undefined) return `after ${delay}${typeof delay === 'number' ? ' ms' : ''}`;
  if (eventType.startsWith('xstate.done.state.')) return 'done';
  const [, outcome, id] = /^xstate\.(done|error)\.actor\.(.*)$/.exec(eventType) ?? [];
  const invoked = source.invoke.find((actor) => actor.id === id);
  return invoked ? `${actorName(invoked)} ${outcome === 'done' ? 'done' : 'fails'}` : eventType;
}

function describeTransition(transition, target) {
  const { source, eventType, guard } = transition;
  const rivals = eventType === '' ? source.always : source.transitions.get(eventType);
  const otherwise = rivals.length > 1 ? 'else' : undefined;
  return {
    source: source.id,
    target: target?.id ?? null,
    event: eventType,
    name: eventName(transition),
    guard: guard ? guardName(guard) : otherwise,
  };
}

function describeState({ stateNode: node, children, edges }, transitions) {
  // The directed graph leaves out eventless transitions, and has an edge for each target of the others.
  for (const transition of new Set([...edges.map((edge) => edge.transition), ...(node.always ?? [])]))
    for (const target of transition.target ?? [undefined])
      transitions.push({ number: transitions.length, ...describeTransition(transition, target) });
  return {
    id: node.id,
    name: node.key === EACH ? 'each actor' : node.key,
    type: node.type,
    initial: node.type === 'compound' ? node.initial.target[0].id : undefined,
    invokes: node.invoke.map(actorName),
    children: children.map((child) => describeState(child, transitions)),
  };
}

export function describeMachine(machine) {
  const transitions = [];
  return { root: describeState(toDirectedGraph(machine), transitions), transitions };
}
