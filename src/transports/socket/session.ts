/** What is spoken on one connection after the greetings. */
export interface Session {
  receive(message: Record<string, unknown>): void;
  close(): void;
}
