#include "faces/tui/transcript.hpp"

#include "domain/event_codec.hpp"
#include "faces/tui/markdown.hpp"

namespace korun::tui {
namespace {

using BlockKind = TranscriptBlock::Kind;

constexpr std::size_t output_block_bytes = 8000;

// These follow one another without a blank line.
bool is_compact(BlockKind kind) {
  return kind == BlockKind::call || kind == BlockKind::remarks || kind == BlockKind::output;
}

}  // namespace

TranscriptView::TranscriptView(std::vector<Remark> heading, bool verbose)
    : heading_(std::move(heading)), verbose_(verbose) {
  begin_conversation();
}

void TranscriptView::begin_conversation() {
  entries_.clear();
  streams_.clear();
  awaited_.clear();
  top_.reset();
  last_kind_ = BlockKind::prose;
  add({.remarks = heading_});
  last_kind_ = BlockKind::prose;
}

void TranscriptView::add(TranscriptBlock block) {
  const bool belongs_to_last = block.kind == BlockKind::edit || (block.is_detail && block.kind != BlockKind::prose);
  block.after_gap = !belongs_to_last && !(is_compact(block.kind) && is_compact(last_kind_));
  if (!block.is_detail) {
    last_kind_ = block.kind;
    reading_.reset();
  }
  entries_.push_back({std::move(block)});
}

TranscriptBlock& TranscriptView::changing(std::size_t entry) {
  entries_[entry].laid_out_for = {};
  return entries_[entry].block;
}

void TranscriptView::add_prose(const std::string& ticket, const std::string& piece, bool is_detail) {
  const TranscriptBlock blank{.kind = BlockKind::prose, .title = ticket, .is_detail = is_detail};
  if (!streams_.contains(ticket)) {
    if (trim(piece).empty()) return;
    streams_[ticket] = entries_.size();
    add(blank);
  }
  TranscriptBlock* open = &changing(streams_[ticket]);
  open->text += piece;
  if (!piece.contains('\n')) return;
  const std::string whole = std::move(open->text);
  std::string_view rest = whole;
  while (const auto cut = markdown_cut(rest, open->fence)) {
    open->text = rest.substr(0, cut->at);
    rest.remove_prefix(cut->at);
    streams_[ticket] = entries_.size();
    open = &entries_.emplace_back(blank).block;
    open->fence = cut->fence;
    open->after_gap = !cut->mid_block;
  }
  open->text = rest;
}

void TranscriptView::add_output(const std::string& text) {
  for (const auto line : split_lines(text)) {
    const TranscriptBlock& last = entries_.back().block;
    if (last.kind != BlockKind::output || last.text.size() > output_block_bytes) add({BlockKind::output});
    // A progress bar writes its line again and again, and only the last counts.
    changing(entries_.size() - 1).text.append(line.substr(line.rfind('\r') + 1)) += '\n';
  }
}

void TranscriptView::add_result(const std::string& ticket, const events::ToolAnswered& answer) {
  auto& calls = awaited_[ticket + answer.agent];
  if (calls.empty()) return;
  TranscriptBlock& call = changing(calls.front());
  calls.pop_front();
  call.succeeded = answer.ok;
  call.text = answer.text.value_or("");
}

void TranscriptView::show(const Event& event) {
  const bool is_detail = !event.ticket.empty() && is_from_agent(event);
  const bool is_usage = event.is<events::AgentUsage>();
  if (const auto* prose = event.as<events::AgentText>()) return add_prose(event.ticket, prose->text, is_detail);
  if (is_usage || event.is<events::ToolCalled, events::ChatMessage>()) streams_.erase(event.ticket);
  if (event.is<events::ChatReset>()) return begin_conversation();
  if (const auto* output = event.as<events::ChatOutput>()) return add_output(output->text);
  if (const auto* answer = event.as<events::ToolAnswered>()) return add_result(event.ticket, *answer);
  if (const auto* prompt = event.as<events::ChatPrompt>()) {
    awaited_.clear();
    follow_end();
    add({BlockKind::prompt, head_and_tail(prompt->text, output_block_bytes)});
  } else if (event.is<events::ChatMessage, events::ChatDiff>()) {
    const std::size_t start = entries_.size();
    if (const auto* diff = event.as<events::ChatDiff>())
      add({.kind = BlockKind::diff, .text = diff->text, .is_detail = is_detail});
    if (const auto* message = event.as<events::ChatMessage>()) add_prose(event.ticket, message->text, is_detail);
    streams_.erase(event.ticket);
    if (!is_detail && entries_[start - 1].block.kind == BlockKind::prompt) reading_ = start - 1;
  } else if (const auto* edit = event.as<events::ChatEdit>()) {
    add({.kind = BlockKind::edit, .text = edit->text, .is_detail = is_detail});
  } else if (const auto* call = event.as<events::ToolCalled>()) {
    // A ticket, a step or a sub-agent; empty for the chat's own agent.
    const std::string caller = event.ticket + call->agent;
    awaited_[caller].push_back(entries_.size());
    const std::string whose = caller.empty() ? "" : " (" + caller + ")";
    add({.kind = BlockKind::call, .title = call->summary + whose, .is_detail = is_detail});
  } else if (auto remarks = journal::remarks_on(event, true); !remarks.empty()) {
    if (is_usage) remarks.front().front().text = trim(remarks.front().front().text);
    add({.remarks = std::move(remarks), .is_detail = is_detail || (is_usage && !verbose_)});
  }
}

void TranscriptView::end_work() {
  streams_.clear();
  if (reading_ && !top_) top_ = Place{*reading_};
  reading_.reset();
}

const StyledLines& TranscriptView::lines_of(std::size_t entry) {
  Entry& shown = entries_[entry];
  if (const std::pair wanted(width_, full_); std::exchange(shown.laid_out_for, wanted) != wanted)
    shown.lines = shown.block.lines(width_, full_);
  return shown.lines;
}

TranscriptView::Place TranscriptView::moved(Place place, int rows) {
  const auto height_of = [&](std::size_t entry) { return static_cast<int>(lines_of(entry).size()); };
  // The width may have changed since the place was found.
  if (place.entry < entries_.size()) place.line = std::min(place.line, height_of(place.entry));
  place.line += rows;
  while (place.line < 0 && place.entry > 0) place.line += height_of(--place.entry);
  while (place.entry < entries_.size() && place.line >= height_of(place.entry)) place.line -= height_of(place.entry++);
  place.line = std::max(place.line, 0);
  return place;
}

void TranscriptView::scroll(int rows) {
  top_ = moved(top_ ? *top_ : last_top(), rows);
  if (*top_ >= last_top()) top_.reset();
}

StyledLines TranscriptView::rows(int width, int height) {
  width_ = width;
  height_ = height;
  if (top_) scroll(0);
  StyledLines shown;
  for (Place at = top_ ? *top_ : last_top(); at.entry < entries_.size() && std::ssize(shown) < height;
       at = {at.entry + 1}) {
    const StyledLines& lines = lines_of(at.entry);
    for (; at.line < std::ssize(lines) && std::ssize(shown) < height; ++at.line) shown.push_back(lines[at.line]);
  }
  shown.resize(height);
  return shown;
}

}  // namespace korun::tui
