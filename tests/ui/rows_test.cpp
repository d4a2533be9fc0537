#include "ui/steps/rows.hpp"
#include <gmock/gmock.h>
#include "gpu/core/backend.hpp"
#include "gpu/core/parameters.hpp"
#include "gpu/core/reference.hpp"
#include "tests/support/random_steps.hpp"
#include "tests/support/support.hpp"

namespace gridlens {
namespace {

TEST(Rows, AnyListComesBackWithTheSameResultAndTheSameRows) {
  const Image source = random_image({23, 17}, true, 1);
  for (u32 seed = 0; seed < 200; ++seed) {
    const Settings given = RandomSteps(seed).settings(source.size(), Accuracy::kNear);
    const ui::Rows rows = ui::rows_of(given.steps);
    Settings back = given;
    back.steps = ui::steps_of(rows);
    ASSERT_TRUE(same_pixels(exact_result(source, back), exact_result(source, given)))
        << to_flags(given);
    EXPECT_TRUE(
        std::ranges::equal(ui::rows_of(back.steps), rows, {}, &ui::Row::step, &ui::Row::step))
        << to_flags(given);
  }
}

TEST(Rows, ThoseAtTheStartAreNoSteps) {
  const ui::Rows rows = ui::rows_of({});
  EXPECT_EQ(rows.size(), 3);
  EXPECT_EQ(ui::steps_of(rows), Steps{});
}

}  // namespace
}  // namespace gridlens
