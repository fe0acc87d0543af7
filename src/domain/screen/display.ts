/** The variables that lead to a desktop. */
export const DISPLAY_VARIABLES = [
  'DISPLAY',
  'XAUTHORITY',
  'WAYLAND_DISPLAY',
  'DBUS_SESSION_BUS_ADDRESS',
  'DBUS_SYSTEM_BUS_ADDRESS',
  'XDG_RUNTIME_DIR',
  // Says that the others are those of a desktop login.
  'XDG_CURRENT_DESKTOP',
];

export type DisplayVariables = Readonly<Record<string, string>>;

export function displayVariables(env: Readonly<Record<string, string | undefined>>): DisplayVariables {
  return Object.fromEntries(DISPLAY_VARIABLES.flatMap((name) => (env[name] ? [[name, env[name]]] : [])));
}
