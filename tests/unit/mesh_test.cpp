#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "observe/envelope.hpp"
#include "observe/picture.hpp"

namespace korun {
namespace {

constexpr std::string_view test_mesh_key = "0123456789abcdef";

observe::MeshEnvelope signed_envelope(const std::string& payload) {
  observe::MeshEnvelope envelope{.from = "żółw \"1\"", .topic = "a/b", .mime = "text/plain", .payload = payload};
  envelope.sign(test_mesh_key);
  return envelope;
}

RC_GTEST_PROP(MeshEnvelope, AnyPayloadCrossesTheWire, (const std::string& payload)) {
  const observe::MeshEnvelope sent = signed_envelope(payload);
  const auto received = observe::MeshEnvelope::from_wire(sent.wire());
  RC_ASSERT(received.has_value());
  RC_ASSERT(*received == sent);
  RC_ASSERT(received->is_signed_with(test_mesh_key));
  RC_ASSERT(!received->is_signed_with("0123456789abcdeF"));
}

RC_GTEST_PROP(MeshEnvelope, NoChangedByteGivesAnotherSignedEnvelope, (const std::string& payload, char byte)) {
  const observe::MeshEnvelope sent = signed_envelope(payload);
  std::string wire = sent.wire();
  wire[*rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, wire.size()))] = byte;
  const auto received = observe::MeshEnvelope::from_wire(wire);
  if (received && *received != sent) RC_ASSERT(!received->is_signed_with(test_mesh_key));
}

TEST(Picture, APartIsCutOutAndAveraged) {
  // A red column, then two columns of greys.
  const observe::Picture whole{3, 2, {255, 0, 0, 10, 10, 10, 20, 20, 20, 255, 0, 0, 30, 30, 30, 40, 40, 40}};
  const auto small = observe::Picture::from_png(whole.part({1, 0, 2, 2}, 0.5).png().value());
  ASSERT_TRUE(small);
  EXPECT_EQ(small->rgb, (std::vector<unsigned char>{25, 25, 25}));
  EXPECT_FALSE(whole.holds({2, 0, 2, 2}));
  EXPECT_FALSE(observe::Picture::from_png("GIF89a"));
}

}  // namespace
}  // namespace korun
