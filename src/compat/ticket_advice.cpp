#include "compat/ticket_advice.hpp"

#include <cmath>

#include "ops/tickets/ticket_edits.hpp"
#include "tickets/fields.hpp"
#include "util/core/pattern.hpp"

namespace korun::compat {
namespace {

// Each pair is compared, so the time grows with the square.
constexpr std::size_t most_compared_tickets = 5000;
constexpr double weight_of_words = 0.7;

// Sorted hashes.
using TextFeatures = std::vector<std::size_t>;

struct Wording {
  TextFeatures words;
  TextFeatures trigrams;
};

// Where each character starts, and where the last one ends.
std::vector<std::size_t> character_offsets(std::string_view text) {
  std::vector<std::size_t> offsets;
  for (std::size_t at = 0; at <= text.size(); ++at) {
    if (at == text.size() || (static_cast<unsigned char>(text[at]) & 0xC0U) != 0x80U) offsets.push_back(at);
  }
  return offsets;
}

Wording wording_of(std::string_view original) {
  static const Pattern word(R"(\pL{3,})");
  static const Pattern space(R"(\s+)");
  static const auto fillers =
      split("the and for with are this that from into oraz lub przez dla aby jest ten jako gdy sie", ' ');
  const std::string text = space.replace_all(lower(trim(original)), " ");
  const std::hash<std::string_view> hash;
  Wording wording;
  for (const auto& found : word.find_all(text)) {
    if (!has(fillers, found[0])) wording.words.push_back(hash(found[0]));
  }
  const auto offsets = character_offsets(text);
  for (std::size_t at = 0; at + 3 < offsets.size(); ++at)
    wording.trigrams.push_back(hash(std::string_view(text).substr(offsets[at], offsets[at + 3] - offsets[at])));
  if (wording.trigrams.empty()) wording.trigrams.push_back(hash(text));
  for (auto* features : {&wording.words, &wording.trigrams}) {
    std::ranges::sort(*features);
    features->erase(std::unique(features->begin(), features->end()), features->end());
  }
  return wording;
}

std::vector<Wording> wordings_of(const std::vector<tickets::Ticket>& tickets) {
  std::vector<Wording> wordings;
  wordings.reserve(tickets.size());
  for (const auto& each : tickets)
    wordings.push_back(wording_of(join({each.name, each.description, join(each.acceptance_criteria, " ")}, " ")));
  return wordings;
}

double shared_part(const TextFeatures& a, const TextFeatures& b) {
  std::size_t shared = 0;
  for (std::size_t left = 0, right = 0; left < a.size() && right < b.size();) {
    const std::size_t least = std::min(a[left], b[right]);
    shared += a[left] == b[right] ? 1 : 0;
    left += a[left] == least ? 1 : 0;
    right += b[right] == least ? 1 : 0;
  }
  return shared == 0 ? 0 : static_cast<double>(shared) / static_cast<double>(a.size() + b.size() - shared);
}

double to_four_places(double value) { return std::round(value * 1e4) / 1e4; }

// Empty below the threshold.
std::optional<double> likeness(const Wording& a, const Wording& b, double threshold) {
  const double by_words = weight_of_words * shared_part(a.words, b.words);
  if (to_four_places(by_words + 1 - weight_of_words) < threshold) return std::nullopt;
  const double score = to_four_places(by_words + ((1 - weight_of_words) * shared_part(a.trigrams, b.trigrams)));
  return score >= threshold ? std::optional(score) : std::nullopt;
}

void sort_by_score(Json& list) {
  std::ranges::stable_sort(list.get_ref<Json::array_t&>(), std::greater(),
                           [](const Json& each) { return number_at(each, "score"); });
}

Result<> check_threshold(double threshold) {
  return threshold <= 1 ? Result<>() : fail(Fault::bad_input, "--threshold goes from 0 to 1");
}

}  // namespace

Result<Json> find_duplicates(const project::Caller& caller, const tickets::TicketFilter& filter, double threshold) {
  TRY(check_threshold(threshold));
  const std::vector<tickets::Ticket> tickets = TRY(ops::store_near(caller).list(filter));
  if (tickets.size() > most_compared_tickets) {
    return fail(Fault::bad_input, "at most {} tickets are compared; choose fewer with --status or --sprint",
                most_compared_tickets);
  }
  const std::vector<Wording> wordings = wordings_of(tickets);
  Json pairs = Json::array();
  for (std::size_t first = 0; first < tickets.size(); ++first) {
    if (caller.stop.stop_requested()) return fail(Fault::cancelled, "stopped");
    for (std::size_t second = first + 1; second < tickets.size(); ++second) {
      const tickets::Ticket& a = tickets[first];
      const tickets::Ticket& b = tickets[second];
      const auto score = likeness(wordings[first], wordings[second], threshold);
      if (!score || a.parent == b.id || b.parent == a.id || has(a.children, b.id) || has(b.children, a.id)) continue;
      pairs.push_back({{"a", a.id}, {"b", b.id}, {"score", *score}, {"a_name", a.name}, {"b_name", b.name}});
      if (pairs.size() > 100'000) return fail(Fault::bad_input, "more than 100,000 pairs are alike; raise --threshold");
    }
  }
  sort_by_score(pairs);
  return Json{{"method", "lexical"}, {"threshold", threshold}, {"duplicates", pairs}, {"checked", tickets.size()}};
}

Result<Json> objective_coverage(const project::Caller& caller, const std::string& sprint, double threshold) {
  TRY(check_threshold(threshold));
  const Json header = TRY(ops::store_near(caller).sprint_header(sprint));
  const std::vector<tickets::Ticket> tickets = TRY(ops::store_near(caller).list({.sprint = sprint}));
  const std::vector<Wording> wordings = wordings_of(tickets);
  Json covered = Json::array();
  Strings uncovered;
  for (const auto& each : field(header, field(header, "objectives").empty() ? "goals" : "objectives")) {
    const std::string objective = tickets::scalar_as_text(each);
    if (trim(objective).empty()) continue;
    const Wording wanted = wording_of(objective);
    Json hits = Json::array();
    for (std::size_t at = 0; at < tickets.size(); ++at) {
      if (const auto score = likeness(wanted, wordings[at], threshold))
        hits.push_back({{"id", tickets[at].id}, {"score", *score}});
    }
    sort_by_score(hits);
    if (hits.empty()) uncovered.push_back(objective);
    if (!hits.empty()) covered.push_back({{"objective", objective}, {"tickets", hits}});
  }
  const std::size_t count = covered.size() + uncovered.size();
  Json report = {{"sprint", sprint},   {"objectives", count},    {"method", "lexical"},
                 {"covered", covered}, {"uncovered", uncovered}, {"coverage", 1.0}};
  if (count == 0) {
    report["note"] = "no objectives declared";
  } else {
    const double share = to_four_places(static_cast<double>(covered.size()) / static_cast<double>(count));
    report.update({{"threshold", threshold}, {"coverage", share}, {"complete", uncovered.empty()}});
  }
  return report;
}

std::vector<ops::Subtask> suggest_subtasks(const tickets::Ticket& ticket) {
  static const Pattern item(R"((?m)^[ \t]*(?:[-*•]|\d+[.)])[ \t]+(.*\S))");
  static const Pattern joint(R"((?i)(?:;|\b(?:and then|then|następnie|oraz))\s+)");
  Strings parts = ticket.acceptance_criteria;
  if (parts.size() < 2) {
    parts.clear();
    for (const auto& found : item.find_all(ticket.description)) parts.emplace_back(found[1]);
  }
  if (parts.size() < 2) {
    parts.clear();
    const std::string marked = joint.replace_all(ticket.description.empty() ? ticket.name : ticket.description, "\x1f");
    for (const auto clause : split(marked, '\x1f')) {
      if (trim(clause).size() > 3) parts.emplace_back(trim(clause));
    }
  }
  std::vector<ops::Subtask> subtasks;
  if (parts.size() < 2) return subtasks;
  subtasks.reserve(parts.size());
  for (const auto& part : parts) subtasks.push_back({shorten(first_line(part), 80), part, {}});
  return subtasks;
}

}  // namespace korun::compat
