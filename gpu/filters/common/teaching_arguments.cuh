// A pass as the arguments of a teaching kernel, for each filter's
// launch_NAME.
struct TeachingArguments {
  TeachingArguments(const Pass& pass, const PassMemory& memory,
                    HostCopy& first)
      : in(static_cast<const uchar4*>(memory.in)),
        out(static_cast<uchar4*>(memory.out)),
        width(pass.in.width),
        height(pass.in.height),
        pitch(round_up(pass.in.width, kRowAlignment)),
        out_pitch(round_up(pass.out.width, kRowAlignment)),
        border(static_cast<BorderRule>(pass.border)),
        rounding(static_cast<RoundingMode>(pass.rounding)),
        by_column(pass.launch.mapping == Mapping::kColumn),
        copy(&first) {}

  const uchar4* in;
  uchar4* out;
  int width, height, pitch, out_pitch;
  BorderRule border;
  RoundingMode rounding;
  bool by_column;
  HostCopy* copy;  // For launch_NAME to fill in.
};
static_assert(KEEP == static_cast<int>(Border::kKeep) &&
              DOWN == static_cast<int>(Rounding::kDown));
