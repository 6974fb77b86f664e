#include "observe/picture.hpp"

#include <png.h>

#include <array>

namespace korun::observe {
namespace {

constexpr std::size_t most_pixels = 150'000'000;
constexpr std::size_t channels = 3;

void append_mean_colour(const Picture& from, const PictureArea& box, std::vector<unsigned char>& to) {
  std::array<std::size_t, channels> sums{};
  for (int y = box.y; y < box.y + box.height; ++y) {
    const std::size_t start = (static_cast<std::size_t>(y) * from.width + box.x) * channels;
    for (std::size_t each = 0; each < box.width * channels; ++each) sums[each % channels] += from.rgb[start + each];
  }
  for (const std::size_t sum : sums) to.push_back(static_cast<unsigned char>(sum / box.width / box.height));
}

// Where the share `step` of `steps` starts in `length`.
int share_start(int step, int steps, int length) { return static_cast<int>(std::int64_t{step} * length / steps); }

}  // namespace

Result<Picture> Picture::from_png(std::string_view bytes) {
  png_image image{.version = PNG_IMAGE_VERSION};
  if (png_image_begin_read_from_memory(&image, bytes.data(), bytes.size()) == 0)
    return fail("its picture is not a PNG: {}", image.message);
  const std::size_t pixels = std::size_t{image.width} * image.height;
  if (pixels > most_pixels) {
    png_image_free(&image);
    return fail("its picture has more than {} pixels", most_pixels);
  }
  image.format = PNG_FORMAT_RGB;
  Picture picture{static_cast<int>(image.width), static_cast<int>(image.height),
                  std::vector<unsigned char>(pixels * channels)};
  if (png_image_finish_read(&image, nullptr, picture.rgb.data(), 0, nullptr) == 0)
    return fail("its picture is damaged: {}", image.message);
  return picture;
}

Result<std::string> Picture::png() const {
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(width),
                  .height = static_cast<png_uint_32>(height),
                  .format = PNG_FORMAT_RGB};
  // Room for pixels that do not compress at all.
  std::string bytes((2 * rgb.size()) + 4096, '\0');
  png_alloc_size_t size = bytes.size();
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, rgb.data(), 0, nullptr) == 0)
    return fail("cannot make a PNG: {}", image.message);
  bytes.resize(size);
  return bytes;
}

bool Picture::holds(const PictureArea& area) const {
  return area.width > 0 && area.height > 0 && area.x + area.width <= width && area.y + area.height <= height;
}

Picture Picture::part(const PictureArea& area, double scale) const {
  Picture small{std::max(1, static_cast<int>(area.width * scale)), std::max(1, static_cast<int>(area.height * scale))};
  for (int y = 0; y < small.height; ++y) {
    const int top = share_start(y, small.height, area.height);
    const int bottom = share_start(y + 1, small.height, area.height);
    for (int x = 0; x < small.width; ++x) {
      const int left = share_start(x, small.width, area.width);
      const int right = share_start(x + 1, small.width, area.width);
      append_mean_colour(*this, {area.x + left, area.y + top, right - left, bottom - top}, small.rgb);
    }
  }
  return small;
}

}  // namespace korun::observe
