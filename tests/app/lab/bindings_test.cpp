// Kernels with signatures, layouts and grids of their own, and kernels that only look right.
#include "app/lab/rung_source.hpp"
#include "gpu/core/parameters.hpp"
#include "gpu/core/support/parse.hpp"
#include "tests/support/lab.hpp"

namespace gridlens {
namespace {

using namespace student;
using testing::HasSubstr;

class AnyKernel : public LabOn {
 protected:
  void expect_right(const std::string& text, const Words& flags, const char* binding) {
    const Json report = check(text, flags);
    EXPECT_EQ(report["status"], 0) << report;
    EXPECT_EQ(report["binding"], binding);
  }
  void expect_wrong(const std::string& text, const Words& flags, const char* cause) {
    const Json report = check(text, flags);
    EXPECT_EQ(report["status"], 3) << report;
    EXPECT_EQ(report["cause"], cause) << report;
  }
};
INSTANTIATE_TEST_SUITE_P(, AnyKernel, testing::Values("sim", "cuda"),
                         [](const auto& named) { return named.param; });

std::string with(const std::string& head, const std::string& body) {
  return "__global__ void " + head + R"( {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= w || y >= h) return;
  int i = y * w + x;
  )" + body +
         "\n}\n";
}

std::string textbook_grey() {
  return with("toGrey(unsigned char* Pout, unsigned char* Pin, int w, int h)",
              "Pout[i] = 0.299f * Pin[3 * i] + 0.587f * Pin[3 * i + 1] + 0.114f * Pin[3 * i + 2];");
}

TEST_P(AnyKernel, TheLayoutComesFromWhatItTouches) {
  const Words grey{"--exercise", "grey"};
  expect_right(textbook_grey(), grey, "Pout=out:grey8,Pin=in:rgb8,w=width,h=height");
  expect_right(with("k(float* b, float* a, size_t h, size_t w)",
                    "b[i] = 0.299f * a[i] + 0.587f * a[i + w * h] + 0.114f * a[i + 2 * w * h];"),
               grey, "b=out:greyf,a=in:planarf,h=height,w=width");
  expect_right(
      with("k(const uchar* a, uchar* b, int w, int h, int channels)",
           "for (int c = 0; c < channels; ++c) b[i * channels + c] = c ? a[i * channels + c] : 0;"),
      {"--channels", "gb"}, "a=in:rgb8,b=out:rgb8,w=width,h=height,channels=3");
  expect_right(changed(textbook_grey(), "int w, int h) {", "int m, int n) { int w = n, h = m;"),
               grey, "Pout=out:grey8,Pin=in:rgb8,m=height,n=width");
  expect_right(with("k(uchar4* image, int w, int h)", "image[i].x = 0;"), {"--channels", "gb"},
               "image=inout:rgba8,w=width,h=height");
}

TEST_P(AnyKernel, AStructFromAFunctionIsSeenToBeWritten) {
  expect_right(R"(struct Pixel { uchar r, g, b; };
__device__ __noinline__ Pixel without_red(Pixel p) { return {0, p.g, p.b}; }
)" + with("k(Pixel* a, Pixel* b, int w, int h)", "b[i] = without_red(a[i]);"),
               {"--channels", "gb"}, "a=in:rgb8,b=out:rgb8,w=width,h=height");
}

TEST_P(AnyKernel, OneChannelIsRunOnEachColour) {
  expect_right(R"(__global__ void turn(const float* A, float* B, int N, int M) {
  int c = blockIdx.x * blockDim.x + threadIdx.x, r = blockIdx.y * blockDim.y + threadIdx.y;
  if (r < N && c < M) B[c * N + r] = A[r * M + c];
})",
               {"--transpose"}, "A=in:greyf,B=out:greyf,N=height,M=width");
}

TEST_P(AnyKernel, AKernelWithOnlyXGetsAGridOfOneRow) {
  expect_right(R"(__global__ void k(const uchar4* a, uchar4* b, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) b[i] = a[i], b[i].x = 0;
})",
               {"--channels", "gb"}, "a=in:rgba8,b=out:rgba8,n=pixels");
}

TEST_P(AnyKernel, HostCodeIsLeftOutAndFlagsChoose) {
  const std::string file = R"(#include <opencv2/opencv.hpp>
#include <atomic>
struct Owner { std::atomic<int> count; __device__ int operator[](int i) { return i; } };
cv::Mat picture;
)" + textbook_grey() + with("scale(uchar4* p, int w, int h, float by)", "p[i].x *= by;") +
                           "int main() { scale<<<1, 1>>>(0, 0, 0, 0); }";
  expect_fault(file, {}, "compile", "choose toGrey or scale with --entry");
  expect_fault(file, {"--entry", "scale"}, "compile", "w=width,h=height,by=?");
  expect_fault(file, {"--entry", "scale", "--bind", "bye=0"}, "compile", "are p, w, h, by");
  const char* const binding = "p=inout:rgba8,w=width,h=height,by=0";
  expect_right(file, {"--entry", "scale", "--bind", "by=0", "--channels", "gb"}, binding);
  expect_right("// gridlens: --entry scale --bind \"by = 0\"\n" + file, {"--channels", "gb"},
               binding);
  expect_fault("\n// gridlens: --output x\n" + file, {}, "compile", "not '--output x'", 2);
}

TEST_P(AnyKernel, ABlockMayCoverMoreThanItsThreadsAndHaveDynamicMemory) {
  const std::string text = R"(// gridlens: --block 32x8 --covers 32x32
__global__ void k(const uchar4* in, uchar4* out, int width, int height) {
  extern __shared__ uchar4 tile[];
  int tx = threadIdx.x, x0 = blockIdx.x * 32, y0 = blockIdx.y * 32;
  for (int j = threadIdx.y; j < 32; j += 8)
    if (x0 + tx < width && y0 + j < height) tile[j * 33 + tx] = in[(y0 + j) * width + x0 + tx];
  __syncthreads();
  for (int j = threadIdx.y; j < 32; j += 8)
    if (y0 + tx < height && x0 + j < width) out[(x0 + j) * height + y0 + tx] = tile[tx * 33 + j];
})";
  expect_right(text, {"--exercise", "tiled-transpose", "--shared", "4224"},
               "in=in:rgba8,out=out:rgba8,width=width,height=height");
  expect_fault(text, {"--transpose", "--shared", "64"}, "out_of_bounds", "--shared", 6);
}

TEST_P(AnyKernel, ThatOnlyLooksRightIsWrong) {
  expect_wrong(changed(copy(), "blockIdx.y * blockDim.y", "blockIdx.y * blockDim.x"), {},
               "block_shape");
  expect_wrong(kernel(R"(__shared__ uchar4 tile[32][33];
  if (x < width && y < height) tile[threadIdx.y][threadIdx.x] = in[y * width + x];
  __syncthreads();
  if (x < width && y < height) out[x * height + y] = tile[threadIdx.y][threadIdx.x];)"),
               {"--exercise", "tiled-transpose"}, "uncoalesced");
  expect_wrong(changed(copy(), "  out[", "  if (x + y == 0) out[20] = in[0];\n  out["), {}, "race");
}

TEST_P(AnyKernel, ThatIsWastefulIsRightWithAWarning) {
  const auto warnings = [&](const std::string& body) {
    const Json report = check(kernel(body));
    EXPECT_EQ(report["status"], 0) << report;
    return report["warnings"].dump();
  };
  EXPECT_THAT(warnings("int i = y * width + x; if (i < width * height) out[i] = in[i];"),
              HasSubstr("threads past the edge write too"));
  EXPECT_THAT(warnings("if (x + y == 0) for (int i = 0; i < width * height; ++i) out[i] = in[i];"),
              HasSubstr("one thread does it all"));
}

TEST_P(AnyKernel, ThatCannotBeGuardedMeetsItsFaultInTheSimulator) {
  // It strays by so little that a GPU would not notice.
  expect_fault(R"(__device__ int deep(const uchar4* in, int i, int n) {
  return n > 0 ? deep(in, i, n - 1) * deep(in, i, n / 2) + 1 : in[i].x;
}
)" + bounded("out[y * width + x].x = deep(in, y * width + x + 1, x % 4);"),
               {}, "out_of_bounds", "reads in[7844]", 2);
}

TEST_P(AnyKernel, EachRungIsAStartForTheLab) {
  for (const char* const words :
       {"channels=gb kernel=naive", "grey=bt709 kernel=naive", "pool=3 kernel=naive",
        "flip=h kernel=naive", "blur=2 kernel=naive", "blur=3 border=keep kernel=tiled",
        "transpose kernel=naive", "transpose kernel=padded"}) {
    const Settings settings = settings_of(words);
    const Json report = check(rung_source(plan_for_gpu(settings, {{320, 200}}, kH100), 0),
                              split(to_flags(settings.tuned()), " "));
    EXPECT_EQ(report["status"], 0) << words << report;
  }
  write_text(
      folder / "p.cu",
      rung_source(plan_for_gpu(settings_of("blur=2 kernel=separable"), {{99, 70}}, kH100), 0));
  const Finished finished = gridlens({"run", "p.cu"});
  EXPECT_EQ(finished.status, 0) << finished.err;
}

TEST_F(Lab, TraceAndLaunchTakeAUsersKernel) {
  write_text(folder / "k.cu", textbook_grey());
  const Words flags{"--source", "k.cu", "--size", "64x64", "--block", "32x8"};
  EXPECT_THAT(gridlens(Words{"trace"} + flags).out,
              HasSubstr("global reads: 384 requests, 1,152 sectors"));
  EXPECT_THAT(gridlens(Words{"launch"} + flags).out, HasSubstr("2×8 = 16 blocks"));
}

TEST_F(Lab, ALargePictureDoesNotFailARightKernelForTime) {
  const Json report = check(blur(), {"--blur", "4", "--size", "3000x2000", "--time-limit", "1"});
  EXPECT_EQ(report["status"], 0) << report;
}

TEST_F(Lab, TheMisjudgedKernelsGetTheirVerdicts) {
  const char* const kernels = std::getenv("GRIDLENS_TEST_KERNELS");
  if (kernels == nullptr) GTEST_SKIP() << "GRIDLENS_TEST_KERNELS names no folder";
  const std::map<std::string, std::string> verdicts{
      {"pool-race", "wrong (race)"},
      {"grey-square-blocks-only", "wrong (block_shape)"},
      {"transpose-useless-tile", "wrong (uncoalesced)"},
      {"blur-unset-halo", ":14: wrong (uninitialised)"},
      {"transpose-tile-16", "give that with --block"},
      {"blur-dynamic-tile", ": right"},
      {"transpose-groups", ": right"},
      {"grey-1d", ": right"},
      {"grey-with-main", ": right"}};
  for (const auto& [name, verdict] : verdicts) {
    const std::string task = name.substr(0, name.find('-'));
    Words words{"check", "in.png", fmt::format("{}/{}.cu", kernels, name), "--exercise",
                task == "transpose" ? "tiled-transpose" : task};
    if (name == "blur-dynamic-tile") words.emplace_back("--shared=10000");
    EXPECT_THAT(gridlens(words).out, HasSubstr(verdict));
  }
}

}  // namespace
}  // namespace gridlens
