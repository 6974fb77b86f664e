#pragma once

#include "util/formats/json.hpp"

namespace korun::config {

// The key in the variable of the vendor at this address; usually none. It goes to the vendor, or to where the vendor's
// own address variable points, and nowhere else.
std::string vendor_key_for(const std::string& address);
// Whether the address is a known vendor's own.
bool is_vendor_address(const std::string& address);

// The profile that KODER_MODEL and its companions describe.
Result<Json> koder_profile();

}  // namespace korun::config
