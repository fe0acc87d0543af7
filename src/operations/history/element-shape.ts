import { z } from 'zod';
import { type Element, elementId, type FrameElements } from '../../domain/elements/element.ts';
import { elementSettings } from '../../domain/settings/catalog.ts';
import { boundsJson, boundsSchema } from '../fields.ts';
import type { Caller } from '../operation.ts';

export const purpose = z
  .enum(['read', 'automation', 'computer-use'])
  .optional()
  .describe('read gives an outline. automation adds keys, states, bounds and actions.');

/** A route's answer has a fixed shape, so the setting is for tools alone. */
export function isForAutomation(given: z.output<typeof purpose>, { settings, transport }: Caller): boolean {
  const isTool = transport === 'stdio' || transport === 'http';
  return (given ?? (isTool ? settings.read(elementSettings).AFTERIMAGE_DEFAULT_PURPOSE : 'read')) !== 'read';
}

export const propertiesSchema = z.record(z.string(), z.union([z.string(), z.boolean()]));

export function propertiesJson({
  source,
  properties,
  states,
}: Element): z.output<typeof propertiesSchema> | undefined {
  if (source === 'ocr') return undefined;
  return {
    ...properties,
    is_enabled: !states.includes('disabled'),
    is_focused: states.includes('focused'),
    is_selected: states.includes('selected'),
    is_keyboard_focusable: states.includes('focusable'),
    ...(states.includes('password') && { is_password: true }),
    ...(states.includes('checked') && { is_checked: true }),
    ...((states.includes('expanded') || states.includes('collapsed')) && {
      is_expanded: states.includes('expanded'),
    }),
  };
}

export const elementSchema = z.object({
  id: z.int(),
  frame_id: z.int(),
  source: z.enum(['accessibility', 'ocr']),
  role: z.string(),
  text: z.string().nullable(),
  parent_id: z.int().nullable(),
  depth: z.int(),
  bounds: boundsSchema.nullable(),
  confidence: z.number().nullable(),
  sort_order: z.int(),
  on_screen: z.boolean(),
  properties: propertiesSchema.optional(),
});

export function elementsJson({ frameId, size, elements }: FrameElements): z.output<typeof elementSchema>[] {
  return elements.map((element) => ({
    id: elementId(frameId, element.order),
    frame_id: frameId,
    source: element.source,
    role: element.role,
    text: element.text || element.properties.value || null,
    parent_id: element.parentOrder === undefined ? null : elementId(frameId, element.parentOrder),
    depth: element.depth,
    bounds: element.box ? boundsJson(element.box, size) : null,
    confidence: element.confidence ?? null,
    sort_order: element.order,
    on_screen: element.onScreen,
    properties: propertiesJson(element),
  }));
}
