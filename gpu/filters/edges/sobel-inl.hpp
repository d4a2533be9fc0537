// Included inside each namespace that needs it, so that it is compiled for that one's processor.

/// gx² + gy², of values or vectors at(dx, dy). Neighbouring pixels have its differences in common.
template <class At>
GRIDLENS_INLINE auto squared_gradient(const At& at) {
  const auto across = [&](int dy) { return at(1, dy) - at(-1, dy); };
  const auto down = [&](int dx) { return at(dx, 1) - at(dx, -1); };
  const auto gx = (across(-1) + across(0)) + (across(0) + across(1));
  const auto gy = (down(-1) + down(0)) + (down(0) + down(1));
  return (gx * gx) + (gy * gy);
}
