#include "gpu/core/pixels/bc1_block.hpp"
#include "gpu/filters/bc1/bc1.hpp"
#include "gpu/filters/common/description.hpp"

namespace gridlens::filters::bc1 {
namespace {

/// What the codec keeps at best: no alpha, and nothing past black or white.
void reference(const Step& /*step*/, Reference& r) {
  r.change([&](int x, int y) {
    Pixel64 p = r.image(x, y);
    for (double& c : p) c = c > 0 ? std::min(c, Reference::kWhite) : 0;
    p[3] = Reference::kWhite;
    return p;
  });
}

void add_passes(const Step& /*step*/, Pass pass, Planner& planner) {
  pass.source = {"encode_bc1", "gpu/filters/bc1/tuned.cu"};
  pass.launch =
      covering(pass.in, {kThreads.width * kBc1Side, kThreads.height * kBc1Side}, kThreads);
  pass.sums_bytes = sizeof(Bc1Block) * static_cast<std::size_t>(bc1_blocks(pass.in).area());
  planner.add(pass);
}

}  // namespace

const Filter& filter() {
  static const Filter kFilter{
      .name = "bc1",
      .title = "BC1",
      .summary = "Compress as a texture, and decode again",
      .kind = Filter::Kind::kCodec,
      .defaults = Values{},
      .options =
          {{.name = "bc1",
            .help = "Compress to BC1, at four bits a pixel, and decode again; alpha is dropped"}},
      .benchmarks = {"--bc1"},
      .traits = [](const Step&) { return Traits{.rounds = false, .accuracy = Accuracy::kLossy}; },
      .reference = reference,
      .add_passes = add_passes,
      .for_user_kernel = [](Step& step) { step.on = false; },
  };
  return kFilter;
}

}  // namespace gridlens::filters::bc1
