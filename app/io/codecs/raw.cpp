// Cameras' raw files, developed by LibRaw with the camera's white balance and no other change.
#include <libraw/libraw.h>

#include "app/io/decoding/row_converter.hpp"

namespace gridlens {
namespace {

void require(int status) {
  if (status == LIBRAW_SUCCESS) return;
  if (status == LIBRAW_CANCELLED_BY_CALLBACK) throw Cancelled();
  if (status == LIBRAW_UNSUFFICIENT_MEMORY) throw std::bad_alloc();
  if (status == LIBRAW_IO_ERROR) throw Error(kCutShort);
  throw Error(fmt::format("it is a camera's raw file that LibRaw {} cannot read ({})",
                          LibRaw::version(), LibRaw::strerror(status)));
}

}  // namespace

bool libraw_knows(const InputFile& file) {
  return std::make_unique<LibRaw>()->open_file(file.neutral_path().c_str()) == LIBRAW_SUCCESS;
}

Decoded decode_raw(const InputFile& file, Progress& progress) {
  const auto raw = std::make_unique<LibRaw>();
  libraw_output_params_t& wanted = raw->imgdata.params;
  wanted.use_camera_wb = 1;
  wanted.no_auto_bright = 1;
  wanted.adjust_maximum_thr = 0;  // Else its brightest pixel would become white.
  wanted.output_bps = 16;
  wanted.gamm[0] = 1 / 2.4;  // sRGB's curve.
  wanted.gamm[1] = 12.92;
  wanted.half_size = progress.for_thumbnail() ? 1 : 0;
  bool damaged = false;
  raw->set_dataerror_handler(
      [](void* context, const char*, auto) { *static_cast<bool*>(context) = true; }, &damaged);
  raw->set_progress_handler(
      [](void* context, LibRaw_progress, int, int) {
        return static_cast<Progress*>(context)->stop.stop_requested() ? 1 : 0;
      },
      &progress);

  require(raw->open_file(file.neutral_path().c_str()));
  admit({raw->imgdata.sizes.width, raw->imgdata.sizes.height}, 16, progress);
  require(raw->unpack());
  if (damaged) throw Error("the raw data is damaged or cut short");
  require(raw->dcraw_process());
  int status = LIBRAW_SUCCESS;
  const std::unique_ptr<libraw_processed_image_t, decltype(&LibRaw::dcraw_clear_mem)> developed(
      raw->dcraw_make_mem_image(&status), LibRaw::dcraw_clear_mem);
  require(status);
  if (!developed) throw std::bad_alloc();

  Decoded decoded =
      RowConverter(RowLayout::plain(SampleType::kShort, developed->colors))
          .convert_all(developed->data, {developed->width, developed->height},
                       std::size_t{2} * developed->colors * developed->width, progress);
  decoded.traits.extras.emplace_back("the camera's raw data");
  return decoded;
}

}  // namespace gridlens
