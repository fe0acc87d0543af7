import { z } from 'zod';
import { healthSchema } from '../domain/recording/health.ts';
import { pixelArea } from '../domain/screen/layout.ts';
import { defineOperation, text } from './operation.ts';

const healthCheck = defineOperation({
  name: 'health-check',
  title: 'Check Afterimage',
  description:
    'Says whether the screen is being recorded, and what is wrong if anything is. Use it when a search finds less than expected.',
  effect: 'read',
  tool: {},
  route: { method: 'GET', path: '/health', open: true },
  input: z.object({}),
  output: healthSchema,
  run: (_, { ask, actors }) => ask(actors.control, 'health', undefined),
});

const listMonitors = defineOperation({
  name: 'list-monitors',
  title: 'List monitors',
  description: 'Lists the monitors, with the numbers and names that the live tools take.',
  effect: 'read',
  tool: {},
  route: { method: 'GET', path: '/vision/list' },
  input: z.object({}),
  output: z.array(
    z.object({
      id: z.int(),
      stable_id: z.string(),
      name: z.string(),
      width: z.int(),
      height: z.int(),
      is_default: z.boolean(),
    }),
  ),
  async run(_, { ask, actors }) {
    return (await ask(actors.screen, 'monitors', undefined)).map((monitor, index) => {
      const { width, height } = pixelArea(monitor);
      return {
        id: index + 1,
        stable_id: monitor.name,
        name: monitor.name,
        width,
        height,
        is_default: index === 0,
      };
    });
  },
  present(monitors) {
    const lines = monitors.map(
      ({ id, name, width, height, is_default }) =>
        `${is_default ? '* ' : '  '}Monitor ${id}: ${name} (${width}x${height})`,
    );
    return [text(['Monitors:', ...lines].join('\n'))];
  },
});

export const statusOperations = [healthCheck, listMonitors];
