// What the canvas shows beside the result, at any zoom and for any size of picture.
#include "tests/support/viewing.hpp"

#include "gpu/backends/cpu/cpu.hpp"

namespace gridlens {
namespace {

Json with_original(const Viewer& viewer) {
  viewer.wait_for([](const Json& s) { return !s["before"].is_null(); });
  return viewer.settled();
}

TEST_P(ViewingOn, TheWipeIsDraggedAndSideBySideShowsBoth) {
  const Viewer viewer(folder, plain + Words{"--blur", "3", "--run", "on-change"});
  viewer.press({"1", "w"});
  const int middle = with_original(viewer)["after"]["clip"][0];
  viewer.drag(middle, 100, middle + 50, 100);
  Json state = viewer.settled();
  ASSERT_EQ(state["after"]["clip"][0], middle + 50);
  const Image shown = part_at(viewer.screenshot(), state["picture"], source.size());
  const int line = middle + 50 - state["picture"][0].get<int>();
  const Image result = filtered("blur=3");
  for (int x = 0; x < source.width(); ++x) {
    if (std::abs(x - line) < 2) continue;
    EXPECT_EQ(shown(x, 5), (x < line ? source : result)(x, 5)) << x;
  }

  viewer.press({"d", "t"});
  viewer.wait_for_flags("--blur 3 --transpose");
  state = with_original(viewer);
  const Image both = viewer.screenshot();
  EXPECT_TRUE(same_pixels(part_at(both, state["before"]["picture"], source.size()), source));
  EXPECT_TRUE(same_pixels(part_at(both, state["picture"], source.size().transposed()),
                          filtered("blur=3 transpose")));
}

TEST_F(Viewing, TheOriginalShowsWhileItsKeyIsHeld) {
  const Viewer viewer(folder, plain + Words{"--grey", "mean"});
  viewer.point_at(640, 360);
  viewer.xdotool({"keydown", "o"});
  const Json held =
      viewer.wait_for([](const Json& s) { return s["after"].is_null() && !s["pixel"].is_null(); });
  const Rgba colour = source(held["pixel"][0], held["pixel"][1]);
  EXPECT_EQ(held["pixel"],
            (Json{held["pixel"][0], held["pixel"][1], colour.r, colour.g, colour.b, 255}));
  EXPECT_EQ(held["before"]["picture"], held["picture"]);
  viewer.xdotool({"keyup", "o"});
  const Json pixel = viewer.wait_until("before", nullptr)["pixel"];
  EXPECT_EQ(pixel[2], pixel[3]);
}

TEST_P(ViewingOn, TheHistogramCountsTheResult) {
  source = random_image({517, 131}, true, 3);
  save_image(source, folder / "in.png");
  const Viewer viewer(folder, plain + Words{"--channels", "rg", "--histogram"});
  const auto counts = [&](const char* words) {
    Histogram histogram{};
    const Image result = filtered(words);
    for (int y = 0; y < result.height(); ++y) {
      for (const Rgba pixel : result.row(y)) {
        const std::array codes{pixel.r, pixel.g, pixel.b};
        for (std::size_t c = 0; c < 3 && pixel.a > 0; ++c) ++histogram[c][codes[c]];
      }
    }
    return Json(histogram);
  };
  viewer.wait_until("histogram", counts("channels=rg"));
  viewer.press({"b"});
  viewer.click("inspect");
  viewer.click("naive");
  EXPECT_TRUE(viewer.wait_until("histogram", counts("channels=rg blur=5"))["controls"].contains(
      "histogram"));
}

TEST_P(ViewingOn, CodesAreWrittenInLargePixels) {
  save_image(image_of({2, 1}, {{0, 0, 90, 255}, {255, 255, 200, 255}}), folder / "in.png");
  const Viewer viewer(folder, plain);
  const Json picture = viewer.wait_until("values", 2)["picture"];
  const auto extremes = [&] {
    const Histogram counts = count_codes(part_at(viewer.screenshot(), picture, {512, 256}));
    return std::pair(counts[2][0] > 0, counts[2][255] > 0);
  };
  EXPECT_EQ(extremes(), std::pair(true, true));  // Black on the light pixel, white on the dark.
  viewer.press({"v"});
  EXPECT_EQ(extremes(), std::pair(false, false));
  viewer.press({"v", "1"});
  viewer.wait_until("values", 0);
}

TEST_P(ViewingOn, ClearPixelsShowACheckerboardAndNoColour) {
  Image image = flat_image({64, 64}, {255, 0, 0, 0});
  for (int y = 0; y < 64; y += 2) std::ranges::fill(image.row(y).first(16), Rgba{0, 0, 255, 255});
  save_image(image, folder / "in.png");
  const Viewer viewer(folder, plain);
  const Image whole = on_screen(viewer, {64, 64});
  EXPECT_NE(whole(20, 4), whole(28, 4));
  EXPECT_EQ(whole(20, 4), whole(28, 12));
  viewer.press({"minus"});
  const Json place = viewer.settled()["picture"];
  const Image half = part_at(viewer.screenshot(), place, {32, 32});
  for (int x = 0; x < 32; ++x) EXPECT_EQ(half(x, 9).r, half(x, 9).g) << x;
}

TEST_P(ViewingOn, FinePatternsAreEvenWhenZoomedOut) {
  Image checks({4001, 3001});
  for (int y = 0; y < checks.height(); ++y) {
    for (int x = 0; x < checks.width(); ++x) {
      const auto code = [](int bit) { return static_cast<u8>(bit % 2 * 255); };
      checks(x, y) = {code(x + y), code(x), code(y), 255};
    }
  }
  save_image(checks, folder / "in.png");
  const Viewer viewer(folder, plain);
  for (const char* const key : {"plus", "minus", "minus", "minus", "minus"}) {
    viewer.press({key});
    const Json state = viewer.state();
    const Json middle{((state["picture"][0].get<int>() + state["picture"][2].get<int>()) / 2) - 30,
                      ((state["picture"][1].get<int>() + state["picture"][3].get<int>()) / 2) - 20};
    EXPECT_LE(largest_difference(part_at(viewer.screenshot(), middle, {60, 40}),
                                 flat_image({60, 40}, {128, 128, 128, 255})),
              2)
        << state["zoom"];
  }
}

TEST_P(ViewingOn, PicturesPastTheTextureLimitShowAndSaveAtFullSize) {
  for (const Size size : {Size{60000, 100}, Size{20000, 12000}}) {
    const auto colour = [](int x, int y) {
      return Rgba{static_cast<u8>(x), static_cast<u8>(y), static_cast<u8>(x / 256), 255};
    };
    {
      Image huge(size);
      for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) huge(x, y) = colour(x, y);
      }
      save_image(huge, folder / "huge.ppm");
    }
    const Viewer viewer(folder, plain + Words{"--transpose", "--run", "on-change"});
    viewer.answer_dialog("ctrl+o", "huge.ppm");
    if (size.height > 100) viewer.wait_for_progress("opening");
    shows(viewer, "huge.ppm");
    viewer.press({"n", "1"});
    const Json picture = viewer.settled()["picture"];
    const Index at{size.height / 2, 300 - picture[1].get<int>()};
    EXPECT_EQ(viewer.screenshot()(picture[0].get<int>() + at.x, 300), colour(at.y, at.x));

    const std::string saved = folder / (std::to_string(size.width) + ".tif");
    viewer.answer_dialog("ctrl+s", saved);
    if (size.height > 100) viewer.wait_for_progress("saving");
    viewer.wait_for("remark", saved);
    const auto result = load_picture(saved).image;
    ASSERT_EQ(result->size(), size.transposed());
    EXPECT_EQ((*result)(size.height - 1, size.width - 2), colour(size.width - 2, size.height - 1));
  }
}

TEST_P(ViewingOn, MemoryStaysFlatOverAThousandPicturesAndResizes) {
  constexpr int kPictures = 20;
  for (int i = 0; i < kPictures; ++i) {
    const char* const ending =
        std::array{".png", ".jpg", ".webp", ".tif", ".bmp"}.at(static_cast<std::size_t>(i % 5));
    save_image(random_image({300 + (41 * i), 900 - (29 * i)}, i % 3 == 0, 1),
               folder / (std::to_string(i) + ending));
  }
  std::filesystem::remove(folder / "in.png");
  Viewer viewer(folder,
                {".", "--backend", GetParam(), "--blur", "2", "--compare", "wipe", "--histogram"});
  const std::string window = viewer.window();
  std::vector<i64> resident_kib;
  std::vector<i64> device_kib;
  for (int change = 1; change <= 1000; ++change) {
    const int index = change % kPictures;
    viewer.xdotool({"windowsize", window, std::to_string(900 + (index * 19)),
                    std::to_string(700 - (index * 11)), "key", index == 0 ? "Home" : "Right"});
    viewer.wait_for([&](const Json& s) {
      return s["name"].get<std::string>().starts_with(std::to_string(index) + '.');
    });
    if (change % 100 != 0) continue;
    resident_kib.push_back(viewer.process().resident_kib());
    device_kib.push_back(GetParam() == "cuda"
                             ? std::stoll(run({"nvidia-smi", "--query-gpu=memory.used",
                                               "--format=csv,noheader,nounits"})
                                              .out) *
                                   1024
                             : 0);
  }
  std::cout << "Resident KiB at each hundredth change: " << Json(resident_kib)
            << "; on the GPU: " << Json(device_kib) << '\n';
  // One picture leaked each time would be 1,400 MB, and one thumbnail 60.
  EXPECT_LT(resident_kib.back() - resident_kib[1], 30'000);
  EXPECT_LT(device_kib.back() - device_kib[1], 30'000);
  EXPECT_EQ(viewer.state()["error"], "");
}

INSTANTIATE_TEST_SUITE_P(Every, ViewingOn, testing::Values("cpu", "cuda"),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace gridlens
