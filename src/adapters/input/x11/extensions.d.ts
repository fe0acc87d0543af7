/** The part of the `x11` package that only input capture uses. */
declare module 'x11' {
  export interface Extensions {
    record: {
      CS: { AllClients: number };
      Category: { FromServer: number; StartOfData: number };
      CreateContext(
        context: number,
        header: 0,
        clients: number[],
        ranges: { deviceEvents: { first: number; last: number } }[],
      ): void;
      EnableContext(
        context: number,
        onData: (reply: { category: number; data: Buffer }) => void,
        onEnd: Callback<unknown>,
      ): void;
    };
    fixes: { SelectSelectionInput(window: number, selection: number, mask: number): void };
    res: {
      QueryClientIds(
        specs: { client: number; mask: number }[],
        callback: Callback<{ value: number[] }[]>,
      ): void;
    };
  }

  export interface XEvent {
    /** In XFixes' SelectionNotify. */
    owner?: number;
    /** In the core one. */
    requestor?: number;
    property?: number;
    state?: number;
  }

  export interface Client {
    display: { min_keycode: number; max_keycode: number };
    GetKeyboardMapping(first: number, count: number, callback: Callback<number[][]>): void;
    CreateWindow(id: number, parent: number, x: number, y: number, width: number, height: number): void;
    DestroyWindow(id: number): void;
    ConvertSelection(requestor: number, selection: number, target: number, property: number): void;
    DeleteProperty(window: number, property: number): void;
  }
}
