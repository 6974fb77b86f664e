#include "util/os/record.hpp"

namespace korun {

Result<Json> read_record(const Path& path, int version) {
  const auto text = TRY(read_file_if_present(path));
  if (!text) return Json();
  Json record = TRY(parse_json(*text, path.string()));
  if (field(record, "version") != version) {
    return fail("{} has format version {}, and this program reads version {}; upgrade it", path.string(),
                dump_json(field(record, "version")), version);
  }
  return record;
}

Result<> write_record(const Path& path, int version, const Json& fields, Durability durability) {
  Json record = {{"version", version}};
  record.update(fields);
  return write_file(path, dump_json(record) + "\n", durability);
}

}  // namespace korun
