import { h, type Child, type Tag } from "../core/dom";
import { countOf } from "../core/format";
import "./diff.css";

interface DiffLine {
  kind: "added" | "removed" | "same" | "remark";
  text: string;
  before?: number;
  after?: number;
}

/** A part of the change, and what speaks for it. Its lines are 0 on a side where it has none. */
export interface Piece {
  file: string;
  status: "unaccounted" | "near" | "neutral" | "needed";
  reason: string;
  first_line: number;
  last_line: number;
  old_first_line: number;
  old_last_line: number;
}

interface DiffFile {
  name: string;
  lines: DiffLine[];
}

const mostLines = 3000;

function parseDiff(diff: string): DiffFile[] {
  const files: DiffFile[] = [];
  let place: { before: number; after: number } | undefined;
  for (const text of diff.split("\n")) {
    if (text.startsWith("diff --git ")) {
      files.push({ name: /^diff --git "?a\/(.*)"? "?b\/\1"?$/.exec(text)?.[1] ?? text.slice(11), lines: [] });
      place = undefined;
      continue;
    }
    const hunk = /^@@ -(\d+)\S* \+(\d+)/.exec(text);
    if (hunk) place = { before: Number(hunk[1]), after: Number(hunk[2]) };
    const add = (line: DiffLine) => files.at(-1)?.lines.push(line);
    if (place && text.startsWith("+")) add({ kind: "added", text, after: place.after++ });
    else if (place && text.startsWith("-")) add({ kind: "removed", text, before: place.before++ });
    else if (place && text.startsWith(" ")) add({ kind: "same", text, before: place.before++, after: place.after++ });
    else if (text && !/^(index|---|\+\+\+) /.test(text)) add({ kind: "remark", text });
  }
  return files;
}

// These would hide or reorder code before the reviewer's eyes.
function withUnseenShown(text: string): Child {
  const named = (mark: string) => h("mark", `U+${mark.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}`);
  return text
    .split(/([\u200b\u202a-\u202e\u2066-\u2069]|\r(?!$))/)
    .map((part, at) => (at % 2 === 1 ? named(part) : part));
}

function holds(piece: Piece, { kind, before = 0, after = 0 }: DiffLine): boolean {
  if (kind === "added") return piece.first_line <= after && after <= piece.last_line;
  return kind === "removed" && piece.old_first_line <= before && before <= piece.old_last_line;
}

function pieceLabel({ status, reason }: Piece): Tag {
  return h("div.diff-piece", { class: status }, h("b", status), status === "needed" ? ` by ${reason}` : ` · ${reason}`);
}

function showFile(file: DiffFile, room: number, pieces: Piece[]): Tag {
  const count = (kind: DiffLine["kind"]) => file.lines.filter((line) => line.kind === kind).length;
  const starts = pieces.map((piece) => file.lines.find((line) => holds(piece, line)) ?? file.lines[0]);
  const isUnaccounted = (line: DiffLine) => pieces.some((each) => each.status === "unaccounted" && holds(each, line));
  const row = (line: DiffLine) => [
    pieces.filter((_, at) => starts[at] === line).map(pieceLabel),
    h(
      "div.diff-line",
      { class: isUnaccounted(line) ? `${line.kind} unaccounted` : line.kind },
      h("i", line.before),
      h("i", line.after),
      h("span", withUnseenShown(line.text)),
    ),
  ];
  return h(
    "details.diff-file",
    { key: file.name, open: true },
    h("summary", h("span.grow", file.name), h("b.good", `+${count("added")}`), h("b.bad", `−${count("removed")}`)),
    file.lines.slice(0, room).map(row),
  );
}

// The diff's paths start at the repository's root, and a piece's at the project's folder.
function fileOf(piece: Piece, files: DiffFile[]): DiffFile | undefined {
  const names = (file: DiffFile) => `/${file.name}`.endsWith(`/${piece.file}`);
  return files.filter(names).sort((one, other) => one.name.length - other.name.length)[0];
}

let last: { diff: string; marks: string; shown: Tag[]; hidden: number } | undefined;

/** `rest` says where to find what is too long to show. */
export function showDiff(diff: string, pieces: Piece[], wasCut: boolean, rest: Child): Child {
  const marks = JSON.stringify(pieces);
  if (last?.diff !== diff || last.marks !== marks) {
    let lines = 0;
    const shown: Tag[] = [];
    const files = parseDiff(diff);
    const owners = pieces.map((piece) => fileOf(piece, files));
    for (const file of files) {
      const own = pieces.filter((_, at) => owners[at] === file);
      if (lines < mostLines) shown.push(showFile(file, mostLines - lines, own));
      lines += file.lines.length;
    }
    last = { diff, marks, shown, hidden: lines - mostLines };
  }
  const more = wasCut ? "More" : last.hidden > 0 && countOf(last.hidden, "more line");
  return [last.shown, more && h("p.padded.faint", `${more} did not fit. `, rest)];
}
