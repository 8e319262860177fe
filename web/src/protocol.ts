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
  | { kind: "run"; width: number | null; files: string[] }
  | { kind: "highlight" | "inspect" }
  | { kind: "complete"; vocabulary: Vocabulary; files: string[] };

interface AnyGameView {
  isOver: boolean;
  /** The statement that starts another game like it. */
  again: string;
}

export interface PigView extends AnyGameView {
  kind: "pig";
  goal: number;
  names: [string, string];
  scores: [number, number];
  mover: Seat;
  turn: number;
  winner: Seat | null;
}

export interface CannonView extends AnyGameView {
  kind: "cannon";
  target: number;
  conditions: string | null;
  shots: number;
  last: { angle: number; powder: number; miss: number; hit: boolean } | null;
  /** In metres, the latest first. */
  arcs: Point[][];
}

export interface PrimesView extends AnyGameView {
  kind: "primes";
  size: number;
  moves: { player: string; taken: number[] }[];
  winner: string | null;
}

export type GameView = PigView | CannonView | PrimesView;

export interface View {
  prompt: string;
  /** Whether the prompt is one of the questions that `fire` asks. */
  isAsking: boolean;
  vocabulary: Vocabulary;
  game: GameView | null;
}

export type Dice = { kind: "deal" } | { kind: "dice"; seat: Seat; faces: number[]; endsTurn: boolean };

/** A whole session, an entry for its journal, or the document that those add up to. */
export type Piece = "document" | "change" | "compacted";

export type Header =
  | { kind: "statement" }
  | { kind: "text" }
  | { kind: "picture"; name: string | null; title: string; text: string }
  | { kind: "file"; name: string }
  | { kind: Piece }
  | Dice
  | { kind: "progress"; done: number }
  | { kind: "stage"; name: string; findings: string }
  | { kind: "done"; view: View }
  | { kind: "abandoned"; reason: string }
  | { kind: "panic" }
  | { kind: "answer"; value: unknown };

export type Message = Header & { body: Bytes };

/** What the page posts to the worker. */
export interface Order {
  module: WebAssembly.Module;
  request: Request;
  body: Blob | string;
  files: Map<string, Blob>;
}
