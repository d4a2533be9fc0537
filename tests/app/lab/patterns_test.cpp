// The exercises on tiles, convolution, histograms, reduction and scan, with students' mistakes.
#include "app/lab/rung_source.hpp"
#include "gpu/core/plan.hpp"
#include "tests/support/lab.hpp"

namespace gridlens {
namespace {

using namespace student;
using testing::HasSubstr;

class Patterns : public LabOn {
 protected:
  void SetUp() override {
    LabOn::SetUp();
    source = random_image({300, 45}, false, 5);
    save_image(source, folder / "in.png");
  }

  struct Mistake {
    const char *right, *wrong, *cause, *words;
  };

  void expect_causes(const char* exercise, const std::string& answer,
                     std::initializer_list<Mistake> mistakes) {
    for (const auto& [right, wrong, cause, words] : mistakes) {
      const Json report = check(changed(answer, right, wrong), {"--exercise", exercise});
      const std::string message = report["message"];
      EXPECT_EQ(report["status"], 3) << wrong << ": " << message;
      EXPECT_EQ(report["cause"], cause) << wrong << ": " << message;
      EXPECT_THAT(message, HasSubstr(words)) << wrong;
    }
  }
};
INSTANTIATE_TEST_SUITE_P(, Patterns, testing::Values("sim", "cuda"),
                         [](const auto& named) { return named.param; });

TEST_P(Patterns, Convolution) {
  expect_causes(
      "convolve", convolve(),
      {{"weights[j][i]", "weights[i][j]", "swapped_axes", "rows and columns"},
       {"weights[j][i]", "weights[4 - j][4 - i]", "flipped", "mirrored"},
       {"x + i - 2, v = y + j - 2", "x + i, v = y + j", "off_by_one", "begins at the pixel"},
       {"sum / 16", "sum / 25", "wrong_weights", "25 pixels"},
       {"sum / 16", "sum", "wrong_weights", "not divided by 16"},
       {"min(max(int(sum / 16), 0), 255)", "int(sum / 16)", "overflow", "clamp them"},
       {"if (u < 0 || u >= width || v < 0 || v >= height) continue;",
        "u = min(max(u, 0), width - 1), v = min(max(v, 0), height - 1);", "wrong_border",
        "counts as 0"}});
}

TEST_P(Patterns, Tiles) {
  expect_causes("tiled-convolve", through_a_tile(convolve()),
                {{"  __syncthreads();\n", "", "race", "tile"},
                 {"i < 16 + 2 * radius", "i < 16", "uninitialised", "tile"},
                 {"there ? in", "there && (abs(2 * i - 19) < 16 || abs(2 * j - 19) < 16) ? in",
                  "wrong_halo", "corners"}});
  expect_causes(
      "tiled-blur", through_a_tile(blur()),
      {{"there ? in", "there && i >= radius ? in", "wrong_halo", "a halo of 5"},
       {"p = tile[threadIdx.y + v - y + radius][threadIdx.x + u - x + radius]",
        "p = dx == 0 ? tile[threadIdx.y + dy + radius][threadIdx.x + radius] : in[v * width + u]",
        "technique", "of global memory"}});
  EXPECT_EQ(check(blur(), {"--exercise", "tiled-blur"})["cause"], "technique");
}

TEST_P(Patterns, Histogram) {
  expect_causes("histogram", histogram(),
                {{"atomicAdd(&own[grey[i]], 1)", "++own[grey[i]]", "race", "own"},
                 {"__syncthreads();  // counted", "", "race", "own"},
                 {"own[t] = 0;", "", "uninitialised", "own"},
                 {"if (i < n) atomicAdd(&own[grey[i]], 1)",
                  "atomicAdd(&own[i < n ? grey[i] : 0], 1)", "overcounted", "68 too many"},
                 {"&bins[t], own[t]", "&bins[t], t < 128 ? own[t] : 0", "incomplete", "first 128"},
                 {"&bins[t], own[t]", "&bins[t], own[t] > 0", "incomplete", "adds 1 to a bin"},
                 {"atomicAdd(&own[grey[i]], 1)", "atomicAdd(&bins[grey[i]], 1)", "technique",
                  "bins of its own"},
                 {"atomicAdd(&bins[t], own[t])", "if (t > 0) atomicAdd(&bins[t], own[t])",
                  "off_by_one", "first bin"},
                 {"atomicAdd(&bins[t], own[t])", "if (i < n) atomicAdd(&bins[t], own[t])",
                  "incomplete", "last block"},
                 {"atomicAdd(&bins[t], own[t])", "if (i < n) atomicAdd(&bins[grey[i]], 1)",
                  "technique", "global memory"}});
}

TEST_P(Patterns, Reduction) {
  expect_causes(
      "reduce", reduce(),
      {{"stride > 0", "stride > 1", "incomplete", "stops at a stride of 2"},
       {"stride = 128", "stride = 64", "incomplete", "first 128 of each block's 256"},
       {"if (t == 0)", "__syncthreads();", "overcounted", "256 times"},
       {"unsigned part", "unsigned char part", "overflow", "8 bits"},
       {"atomicAdd(sum, (unsigned long long)part[0])", "*sum += part[0]", "race", "sum"},
       {"if (t < stride) part[t] += part[t + stride]",
        "if (t == 0) for (int k = stride; k < 2 * stride; ++k) part[0] += part[k]", "technique",
        "one after another"},
       {"if (t == 0) atomicAdd(sum, (unsigned long long)part[0])",
        "if (i < n) atomicAdd(sum, (unsigned long long)grey[i])", "technique", "16384 atomics"}});
}

TEST_P(Patterns, Scan) {
  expect_causes("scan", scan(),
                {{"__syncthreads();  // read", "", "race", "sums"},
                 {"out[t] = sums[t]", "out[t] = sums[t] - in[t]", "off_by_one", "exclusive"},
                 {"t >= stride", "t > stride", "off_by_one", "first element"},
                 {"unsigned sums", "unsigned char sums", "overflow", "8 bits"},
                 {"stride < 256", "stride < 128", "incomplete", "last 128"},
                 {"if (t < n) out", "if (t < n - 1) out", "incomplete", "out[255]"},
                 {"if (t < n) out[t] = sums[t];",
                  "unsigned sum = 0; for (int k = 0; k <= t && t < n; ++k) sum += in[k]; if (t < "
                  "n) out[t] = sum;",
                  "technique", "one after another"}});
}

TEST_P(Patterns, AnArrayKernelMayHaveOtherTypesNamesAndShapes) {
  const Json shuffled = check(R"(// gridlens: --array reduce --block 128 --covers 256
__global__ void total(float* result, const float* values, unsigned count) {
  unsigned i = blockIdx.x * 256 + threadIdx.x;
  float v = (i < count ? values[i] : 0) + (i + 128 < count ? values[i + 128] : 0);
  for (int d = 16; d > 0; d /= 2) v += __shfl_down_sync(~0u, v, d);
  if (threadIdx.x % 32 == 0) atomicAdd(result, v);
})");
  EXPECT_EQ(shuffled["status"], 0) << shuffled["message"];
  double sum = 0;
  for (int y = 0; y < source.height(); ++y) {
    for (const Rgba p : source.row(y)) sum += (0.299 * p.r) + (0.587 * p.g) + (0.114 * p.b);
  }
  EXPECT_NEAR(shuffled["array"][0].get<double>(), sum, sum / 1000);
  const Json planar =
      check(R"(__global__ void count(unsigned char* image, int* histo, int w, int h, int num_bins) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < w && y < h) atomicAdd(&histo[image[y * w + x] % num_bins], 1);
})",
            {"--array", "histogram"});
  EXPECT_EQ(planar["status"], 0) << planar["message"];
}

TEST_P(Patterns, TheTextbooksReductionMayWorkInItsInput) {
  const Json report = check(R"(__global__ void sum(float* b, float* a, int n) {
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  for (int stride = blockDim.x / 2; stride > 0; stride /= 2) {
    if (t < stride && i + stride < n) a[i] += a[i + stride];
    __syncthreads();
  }
  if (t == 0) atomicAdd(b, a[i]);
})",
                            {"--exercise", "reduce", "--bind", "b=out"});
  EXPECT_EQ(report["status"], 0) << report["message"];
  const Json output_first =
      check(changed(changed(changed(changed(scan(), "const unsigned* in, unsigned* out",
                                            "float* y, float* x"),
                                    "in[t]", "x[t]"),
                            "out[t]", "y[t]"),
                    "int n)", "size_t n)"),
            {"--exercise", "scan"});
  EXPECT_EQ(output_first["binding"], "y=out,x=in,n=pixels");
}

TEST_F(Lab, AShuffleFromALaneThatHasReturnedGetsAWarning) {
  const Json report = check(R"(__global__ void total(const int* in, int* sum, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int v = in[i];
  for (int d = 16; d > 0; d /= 2) v += __shfl_down_sync(~0u, v, d);
  if (i % 32 == 0) atomicAdd(sum, v);
})",
                            {"--exercise", "reduce"});
  EXPECT_THAT(report["warnings"].dump(), HasSubstr("k.cu:5: warning"));
}

TEST_F(Lab, AFileCannotChooseAnEasierTask) {
  const std::string summing = "// gridlens: --array reduce --block 256\n" + reduce();
  EXPECT_EQ(check(summing)["status"], 0);
  EXPECT_NE(check(summing, {"--exercise", "grey"})["status"], 0);
  EXPECT_NE(check(summing, {"--blur", "2"})["status"], 0);
  EXPECT_THAT(render(summing).err, HasSubstr("is an array"));
  expect_failure({"check", "in.png", "in.png", "--answer", "k.cu"}, 1, "makes an array");
  expect_failure({"check", "in.png", "in.png", "--exercise", "scan"}, 2, "an array comes from");
}

TEST_F(Lab, ARungThatNeedsItsHostOpensAsAProgram) {
  for (const char* const words :
       {"convolve=emboss kernel=naive", "convolve=emboss kernel=tiled",
        "equalise kernel=brent-kung", "levels=auto block=1024x1 kernel=convergent",
        "levels=auto kernel=shuffle"}) {
    write_text(folder / "p.cu",
               rung_source(plan_for_gpu(settings_of(words), {{99, 70}}, kH100), 0));
    const Finished finished = gridlens({"run", "p.cu"});
    EXPECT_EQ(finished.status, 0) << words;
    EXPECT_EQ(finished.err, "") << words;
  }
}

TEST_F(Lab, AUsersKernelHasItsStagesAtomicsAndOperations) {
  const auto trace = [&](const std::string& kernel, const char* exercise) {
    write_text(folder / "k.cu", kernel);
    return Json::parse(gridlens({"trace", "in.png", "--source", "k.cu", "--exercise", exercise,
                                 "--barriers", "--json"})
                           .out);
  };
  const Json tree = trace(reduce(), "reduce")["stages"];
  ASSERT_EQ(tree.size(), 9);
  EXPECT_EQ(tree[4], (Json{{"barrier_line", 6},
                           {"active_threads", 16},
                           {"full_warps", 0},
                           {"divergent_warps", 1},
                           {"idle_warps", 7}}));
  // Three products and two sums for each pixel.
  EXPECT_EQ(trace(grey(), "grey")["launch"]["operations"], 5 * source.size().area());
  save_image(flat_image({64, 8}, {9, 9, 9, 255}), folder / "in.png");
  for (const Json counting = trace(histogram(), "histogram");
       const Json& access : counting["accesses"]) {
    if (access["kind"] != "atomic") continue;
    EXPECT_EQ(access["meeting"], access["space"] == "shared" ? 32 : 1);
  }
}

}  // namespace
}  // namespace gridlens
