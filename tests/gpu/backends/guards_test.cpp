// The bounds checks that go into a kernel's PTX. Only a GPU runs them.
#include "gpu/backends/cuda/user_kernel/guards.hpp"

#include <gmock/gmock.h>

namespace gridlens {
namespace {

using testing::HasSubstr;

TEST(Guards, EachAccessHasItsLineSpaceAndWidth) {
  const GuardedPtx guarded = with_guards(R"(.address_size 64
.global .align 4 .b8 table[28] = {1, 0, 0, 0, 2};
.func helper(.param .b64 p)
{
  .loc 2 3 0
  ld.param.u64 %rd1, [p];
  ld.shared.u32 %r1, [%r2];
  ld.f32 %f1, [%rd1+-4];
}
.visible .entry filter(.param .u64 in)
{
  .shared .align 4 .b8 tile[128];
  .loc 2 7 3
  @!%p1 st.shared.v2.u16 [%r3+8], {%rs1, %rs2};
  .loc 1 127 50, function_name $L__info_string1, inlined_at 2 9 3
  ld.global.nc.v4.u8 {%r1,%r2,%r3,%r4}, [%rd1];
  atom.global.add.u64 %rd2, [table+8], 1;
}
.file 1 "intrinsics.hpp"
.file 2 "your-kernel.cu"
)");
  using enum PtxSpace;
  using testing::FieldsAre;
  EXPECT_THAT(guarded.sites, testing::ElementsAre(FieldsAre(3, kGeneric, false, 4, nullptr),
                                                  FieldsAre(7, kShared, true, 4, nullptr),
                                                  FieldsAre(9, kGlobal, false, 4, nullptr),
                                                  FieldsAre(9, kGlobal, true, 8, nullptr)));
  EXPECT_THAT(guarded.text, HasSubstr("@%p1 bra G_PASS;"));
  // The last offsets at which the tile and the table hold those accesses.
  EXPECT_THAT(guarded.text, HasSubstr("g_from, 124;"));
  EXPECT_THAT(guarded.text, HasSubstr("g_from, 20;"));
}

TEST(Guards, WhatCannotBeCheckedIsKnown) {
  const auto complete = [](const std::string& line) {
    return with_guards(".visible .entry k()\n{\n" + line + "\n}\n").complete;
  };
  EXPECT_TRUE(complete("ld.param.u64 %rd1, [k_param_0];\nst.global.u8 [%rd1], %rs1;\ntrap;"));
  for (const char* const line :
       {"cp.async.ca.shared.global [%r1], [%rd1], 4;", "ld.u32 %r1, [%rd1];",
        "ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%r1}, [%r2];", "ld.global.u32 %r1, [own];",
        "{ .reg .u32 t; ld.global.u32 t, [%rd1]; }", "p: .callprototype _ ();"}) {
    EXPECT_FALSE(complete(line)) << line;
  }
}

TEST(Guards, AnAddressBecomesAnIndex) {
  constexpr u64 kIn = 1ULL << 40;
  constexpr u64 kOut = kIn + (32 << 20);
  const std::array sites{AccessSite{6, PtxSpace::kGlobal, false, 4},
                         AccessSite{8, PtxSpace::kGlobal, true, 16}};
  const KernelLaunch launch{.grid = {4, 3},
                            .block = {4, 4},
                            .domain = {},
                            .out_index = 1,
                            .in = {"in", 600, 4, {15, 10}},
                            .out = {"out", 600, 4, {15, 10}}};
  const auto said = [&](u64 site, u64 address) -> std::string {
    return fault_of({(7 * 1024) + 11, site, address}, sites, {kIn, 600, kOut, 600}, launch).what();
  };
  EXPECT_THAT(said(0, kIn - 8), HasSubstr("thread (3, 2) of block (3, 1) reads in[-2], before"));
  EXPECT_THAT(said(0, kIn + (4 * 0xFFFFFFFFULL)), HasSubstr("reads in[-1]"));
  EXPECT_THAT(said(1, kOut + 592), HasSubstr("writes out[150], past its end"));
  EXPECT_THAT(said(1, kOut + 4), HasSubstr("no multiple of 16"));
  EXPECT_THAT(said(1, kIn + 16), HasSubstr("writes in[4], and in is only to be read"));
  EXPECT_THAT(said(0, 0), HasSubstr("reads outside in, out"));
  EXPECT_THAT(said(Stray::kNone, 0), HasSubstr("in some runs"));
}

}  // namespace
}  // namespace gridlens
