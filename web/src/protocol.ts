// What passes between the page and the core. src/frontends/web/ in the crate is the other side.

export type Bytes = Uint8Array<ArrayBuffer>;
export type Point = [x: number, y: number];
export type Seat = 0 | 1;

export interface Vocabulary {
  variables: string[];
  functions: string[];
}

export type Request =
  | { kind: "restore" }
  | { kind: "run"; width: number | null; seed?: string; files: string[] }
  | { kind: "handout"; name: string; seed: string; files: string[] }
  | { kind: "highlight" | "inspect" }
  | { kind: "complete"; vocabulary: Vocabulary; files: string[] };

interface AnyGameView {
  isOver: boolean;
  /** The statement that starts another game like it. */
  again: string;
  /** Another way to play it, which is on offer while no move would be lost. */
  variant?: { label: string; statement: string } | null;
}

export interface PigView extends AnyGameView {
  goal: number;
  names: [string, string];
  scores: [number, number];
  mover: Seat;
  turn: number;
  winner: Seat | null;
}

export interface CannonView extends AnyGameView {
  target: number;
  conditions: string | null;
  shots: number;
  last: { angle: number; powder: number; miss: number; hit: boolean; blocked: boolean } | null;
  /** The top of the wall. */
  wall: Point | null;
  wonWithHelp: boolean;
  /** The shots' arcs in metres, the latest first. */
  arcs: Point[][];
}

export interface PrimesView extends AnyGameView {
  size: number;
  /** The player that the user is. */
  user: string;
  moves: { player: string; taken: number[] }[];
  winner: string | null;
}

/** The last game of each kind. */
export interface Games {
  pig: PigView | null;
  cannon: CannonView | null;
  primes: PrimesView | null;
}

export type GameKind = keyof Games;

export interface View {
  prompt: string;
  /** Whether the prompt is one of the questions that `fire` asks. */
  isAsking: boolean;
  vocabulary: Vocabulary;
  games: Games;
  /** The game that was played last. */
  latest: GameKind | null;
}

export interface Dice {
  seat: Seat;
  faces: number[];
  endsTurn: boolean;
}

export interface Picture {
  /** The name that follows `into`. */
  name: string | null;
  title: string;
  /** The program's drawing in characters. */
  text: string;
  /** The SVG for a narrow screen. The message's body is the SVG for a slide. */
  narrow: string;
}

export type Header =
  | { kind: "statement" | "text" | "diagnostic" }
  | { kind: "failure"; line: number; reason: string }
  | ({ kind: "picture" } & Picture)
  | { kind: "file"; name: string }
  // The body is a picture of the handout that is being made.
  | { kind: "enclosure"; name: string }
  // The body is the handout's Markdown, and `failures` are the lines whose errors it shows.
  | { kind: "handout"; name: string; failures: number[] }
  | { kind: "no-handout"; reason: string }
  // The body is an entry for the journal.
  | { kind: "change" }
  // The body is a document that stands for all the pieces so far.
  | { kind: "compacted" }
  // The body is the document after `reset` or `load`, and `before` lists what the session held.
  | { kind: "replacement"; before: string[] }
  | { kind: "deal" }
  | ({ kind: "dice" } & Dice)
  | { kind: "progress"; done: number }
  | { kind: "stage"; name: string; findings: string }
  | { kind: "done"; view: View }
  | { kind: "abandoned"; reason: string }
  | { kind: "panic"; place: string | null }
  | { kind: "answer"; value: unknown };

export type Message = Header & { body: Bytes };

/** What the page posts to the worker. */
export interface Order {
  module: WebAssembly.Module;
  request: Request;
  body: Blob | string;
  files: Map<string, Blob>;
}
