#pragma once

#include "util/formats/yaml.hpp"

namespace korun {

// Where a value is written, as byte offsets into the document.
struct YamlPlace {
  enum class Form { scalar, alias, block_list, flow_list, block_map, flow_map };

  Form form = Form::scalar;
  std::size_t begin = 0;  // at its anchor or tag, if it has one
  std::size_t end = 0;    // a block scalar ends after a line end; anything else, after its last character
  std::string key;        // these three are set for the values of a map
  std::size_t key_begin = 0;
  std::size_t key_end = 0;
  bool merges = false;              // a map with a `<<` key, which is not among its children
  std::vector<YamlPlace> children;  // in the order written; they match the value's first elements
};

struct YamlAlias {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::size_t target_begin = 0;  // of the value it names
  std::shared_ptr<const Json> value;
};

struct YamlDocument {
  Json value;
  YamlPlace place;
  std::vector<YamlAlias> aliases;
};

// As parse_yaml, with the places of values down to `levels` below the root.
Result<YamlDocument> parse_yaml_document(std::string_view text, std::string_view name,
                                         std::size_t levels = max_yaml_depth);

// Counted from 1.
std::size_t line_number_at(std::string_view text, std::size_t offset);
std::size_t line_start_at(std::string_view text, std::size_t offset);
// `offset` itself if a line starts there, else the start of the next line or the end of the text.
std::size_t line_start_from(std::string_view text, std::size_t offset);

}  // namespace korun
