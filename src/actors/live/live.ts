import type { AnyActorLogic } from 'xstate';
import type { Directory } from '../directory.ts';
import type { LiveProtocol } from '../protocols.ts';
import { service } from '../service.ts';
import { Views } from './view.ts';
import { waitFor } from './wait.ts';

/** The live tools that need no capture session. */
export function liveActor(actors: Directory): AnyActorLogic {
  return service<LiveProtocol>(() => {
    const views = new Views(actors);
    return {
      view: (request, call) => views.view(request, call),
      wait: (request, call) => waitFor(actors, request, call),
      clientLeft: (client) => void views.forget(client),
    };
  });
}
