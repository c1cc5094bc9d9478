// What the dashboard's scripts find without importing it.

declare const preact: typeof import("preact");
declare const preactHooks: typeof import("preact/hooks");
declare const htm: typeof import("htm").default;

/** A table's column: its heading, and what a row shows in it. */
type Column<Row> = [heading: string, cell: (row: Row) => unknown];

/** An event of an input or a select. */
type FieldEvent = Event & { target: HTMLInputElement };
