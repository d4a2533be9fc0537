// From a pass to its teaching kernel and that kernel's arguments.

template <class T>
Array<T, Space::kGlobal> array_of(const void* memory, Size size) {
  return {static_cast<T*>(const_cast<void*>(memory)), size.width,
          size.height, round_up(size.width, kRowAlignment)};
}

inline Blur blur_of(const Pass& pass) {
  const bool black = pass.border == Border::kZero && pass.opaque;
  const u8 alpha = black ? 255 : 0;
  return {pass.radius,
          pass.in.width,
          pass.in.height,
          pass.border,
          pass.rounding,
          {0, 0, 0, alpha},
          {0, 0, 0, static_cast<u32>(alpha * (2 * pass.radius + 1))}};
}

// Calls launcher.run<kernel>(arguments...).
template <class Launcher>
void dispatch(const Pass& pass, const PassMemory& memory,
              const Launcher& launcher) {
  const Picture in = array_of<Rgba>(memory.in, pass.in);
  const Picture out = array_of<Rgba>(memory.out, pass.out);
  const RowSums sums = array_of<RowSum>(memory.sums, pass.in);
  const Blur blur = blur_of(pass);
  const Mapping mapping = pass.launch.mapping;
  const bool naive = pass.kernel == Kernel::kNaive;

  if (pass.stage() == Stage::kChannels) {
    launcher.template run<&Kernels::channels_naive>(
        in, out, std::bit_cast<Rgba>(pass.point.mask), mapping);
  } else if (pass.stage() == Stage::kGrey) {
    launcher.template run<&Kernels::grey_naive>(in, out, pass.point,
                                                pass.rounding, mapping);
  } else if (pass.stage() == Stage::kPool) {
    launcher.template run<&Kernels::pool_naive>(in, out, pass.cell,
                                                pass.rounding, mapping);
  } else if (pass.transposes && naive) {
    launcher.template run<&Kernels::transpose_naive>(in, out, mapping);
  } else if (pass.transposes) {
    launcher.template run<&Kernels::transpose_tiled>(
        in, out, pass.kernel == Kernel::kPadded ? 1 : 0, mapping);
  } else if (naive) {
    launcher.template run<&Kernels::blur_naive>(in, out, blur, mapping);
  } else if (pass.kernel == Kernel::kTiled) {
    launcher.template run<&Kernels::blur_tiled>(in, out, blur, mapping);
  } else if (pass.operation == Operation::kRowSums) {
    launcher.template run<&Kernels::blur_across>(in, sums, blur,
                                                 mapping);
  } else {
    launcher.template run<&Kernels::blur_down>(in, sums, out, blur,
                                               mapping);
  }
}
