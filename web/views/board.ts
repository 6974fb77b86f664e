import { act } from "../core/actions";
import { post } from "../core/api";
import { h, type Child, type Tag } from "../core/dom";
import { capitalised, countOf, whole } from "../core/format";
import { icon } from "../core/icons";
import { refresh } from "../core/session";
import { defineView } from "../core/view";
import { changing, pageHead, pill, searchBox, withCode, type Tone } from "../core/widgets";
import {
  countIn,
  isForAPerson,
  labelPills,
  needingGroups,
  priorityPill,
  proofPill,
  readBoard,
  statusPill,
  ticketId,
  ticketLink,
  type Board,
  type Card,
  type Group,
} from "../parts/cards";
import { answerForm, newTicketButton } from "../parts/ticket-forms";
import "./board.css";

interface Column {
  title: string;
  tone: Tone;
  groups: readonly Group[];
  nothing: string;
}

const columns: Column[] = [
  { title: "To do", tone: "plain", groups: ["queued"], nothing: "The queue is empty" },
  { title: "In progress", tone: "accent", groups: ["in_progress"], nothing: "Nothing runs" },
  { title: "Needs you", tone: "warn", groups: needingGroups, nothing: "Nothing waits for you" },
  { title: "Done", tone: "good", groups: ["done", "canceled"], nothing: "Nothing is done yet" },
];
const pageSize = 50;
const mostCards = 1000;
let limit = pageSize;
let search = "";
// Each move has a name of its own, so that none is dropped while the last is under way.
let movesMade = 0;

function heldPill(held: string): Tag {
  if (held.startsWith("missing:")) return pill("warn", `after ${held.replace("missing:", "")}, which does not exist`);
  return pill("plain", held.replace(/^blocked_by:/, "after ").replace(/^(sprint|exec_state):/, "in "));
}

// A ticket moves only among those of its priority, since priority comes first in the queue.
function mover(card: Card, neighbour: Card | undefined, direction: "up" | "down"): Child {
  const movable = neighbour !== undefined && !neighbour.held && neighbour.priority === card.priority;
  const move = async () => {
    const reply = await post<{ changed: boolean; reason?: string }>("/api/tickets/reorder", {
      ticket_id: card.id,
      direction,
    });
    if (!reply.changed) throw new Error(`${card.id} did not move: ${reply.reason ?? ""}`);
  };
  const onclick = () => {
    if (movable) act(`move ${++movesMade}`, move);
  };
  const label = `Move ${card.id} ${direction}`;
  // Unlike `disabled`, this keeps the focus on a ticket that has reached the end.
  return h(
    "button.icon-button",
    { "aria-label": label, "aria-disabled": String(!movable), onclick, ...changing() },
    icon(direction),
  );
}

function showCard(card: Card, at: number, cards: Card[]): Tag {
  const needsYou = needingGroups.some((name) => name === card.group);
  const movers = card.group === "queued" &&
    !card.held && [mover(card, cards[at - 1], "up"), mover(card, cards[at + 1], "down")];
  const pills = [
    (needsYou || card.group === "canceled" || isForAPerson(card)) && statusPill(card),
    proofPill(card),
    priorityPill(card),
    card.held && heldPill(card.held),
    card.queue !== "default" && pill("plain", `queue: ${card.queue}`),
    labelPills(card),
  ];
  return h(
    "li.card.summary",
    { key: card.id, "data-ticket": card.id },
    h("div.card-top", ticketId(card.id), h("span.movers", movers)),
    ticketLink(card.id, card.name),
    needsYou && card.reason && h("p.reason", withCode(capitalised(card.reason))),
    h("div.meta", pills),
    card.group === "asking" && answerForm(card),
  );
}

function showMore(): void {
  limit = Math.min(limit * 2, mostCards);
  void refresh();
}

function showColumn(column: Column, board: Board): Tag {
  const cards = column.groups.flatMap((name) => board.groups[name].cards);
  const count = countIn(board, column.groups);
  const rest = `${whole(count - cards.length)} more`;
  const more =
    limit < mostCards
      ? h("button.button", { onclick: showMore }, `Show some of ${rest}`)
      : h("p.column-note", `Search to find the ${rest}`);
  return h(
    "section.column",
    { key: column.title, class: column.tone, "aria-label": column.title },
    h("header", h("h2", column.title), h("span.column-count", whole(count))),
    count > 0 ? h("ul", cards.map(showCard)) : h("p.column-note", search ? "No match" : column.nothing),
    count > cards.length && more,
  );
}

function searchFor(text: string): void {
  search = text;
  limit = pageSize;
  void refresh();
}

function render(board: Board): Child {
  const matches = countIn(
    board,
    columns.flatMap((column) => column.groups),
  );
  const all = countOf(board.total, "ticket");
  const lead = matches < board.total ? `${whole(matches)} of ${all}.` : `${all}. The queue takes the top one first.`;
  return [
    pageHead("Board", lead, searchBox("Search tickets", search, searchFor), newTicketButton()),
    h(
      "div.board",
      columns.map((column) => showColumn(column, board)),
    ),
  ];
}

export const board = defineView({
  id: "board",
  title: "Board",
  icon: "board",
  topics: ["tickets"],
  load: () => readBoard(limit, search),
  render,
});
