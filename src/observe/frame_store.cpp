#include "observe/frame_store.hpp"

#include "observe/private_files.hpp"
#include "util/core/base64.hpp"
#include "util/core/hash.hpp"

namespace korun::observe {
namespace {

constexpr std::size_t most_kept_frames = 64;
constexpr std::uintmax_t most_frame_bytes = std::uintmax_t{32} << 20U;

// The newest first.
std::vector<Path> frame_files(const Path& folder) {
  std::multimap<std::filesystem::file_time_type, Path, std::greater<>> by_age;
  std::error_code gone;
  for (const auto& name : real_path(folder) == folder ? names_in(folder) : Strings()) {
    if (name.starts_with("frame-"))
      by_age.emplace(std::filesystem::last_write_time(folder / name, gone), folder / name);
  }
  std::vector<Path> files;
  for (const auto& [time, file] : by_age) files.push_back(file);
  return files;
}

Json frame_entry(const MeshEnvelope& frame) {
  Json told = Json::object();
  for (const auto part : split(frame.mime, ';')) {
    const auto equals = part.find('=');
    if (equals != std::string_view::npos) told[trim(part.substr(0, equals))] = trim(part.substr(equals + 1));
  }
  const auto number = [&](const char* name) {
    const auto value = parse_integer(text_at(told, name));
    return value ? Json(*value) : Json();
  };
  return {{"envelope_id", frame.id},
          {"peer_from", frame.from},
          {"created_at", frame.created_at},
          {"mime", trim(frame.mime.substr(0, frame.mime.find(';')))},
          {"image_b64", to_base64(frame.payload)},
          {"bytes", frame.payload.size()},
          {"monitor", number("monitor")},
          {"width", number("w")},
          {"height", number("h")},
          {"native_width", number("nw")},
          {"native_height", number("nh")},
          {"output", text_at(told, "output")},
          {"provider", text_at(told, "provider")}};
}

}  // namespace

MeshEnvelope frame_envelope(const ScreenFrame& frame, const std::string& peer) {
  const auto& [output, area] = frame.monitor;
  return {.id = fmt::format("{}:vision:{}", peer, frame.number),
          .from = peer,
          .topic = std::string(frame_topic),
          .mime = fmt::format("image/png; monitor={}; w={}; h={}; nw={}; nh={}; output={}; provider={}", frame.number,
                              frame.width, frame.height, area.width, area.height, output, frame.tool),
          .payload = frame.png};
}

Result<> FrameStore::keep(const MeshEnvelope& frame) const {
  TRY(write_private_file(folder / fmt::format("frame-{}.json", sha256_hex(frame.id).substr(0, 16)), frame.wire()));
  std::size_t count = 0;
  std::uintmax_t bytes = 0;
  for (const auto& file : frame_files(folder)) {
    std::error_code gone;
    const std::uintmax_t size = std::filesystem::file_size(file, gone);
    if (gone) continue;
    bytes += size;
    if (++count > most_kept_frames || bytes > most_frame_bytes) TRY(remove_tree(file));
  }
  return {};
}

Json FrameStore::listed() const {
  std::map<std::string, Json> by_id;
  for (const auto& file : frame_files(folder)) {
    const auto frame = MeshEnvelope::from_wire(read_file(file, max_envelope_bytes).value_or(""));
    if (frame) by_id[frame->id] = frame_entry(*frame);
  }
  Json frames = Json::array();
  for (auto& [id, entry] : by_id) frames.push_back(std::move(entry));
  return frames;
}

Result<> FrameStore::clear() const {
  for (const auto& file : frame_files(folder)) TRY(remove_tree(file));
  return {};
}

}  // namespace korun::observe
