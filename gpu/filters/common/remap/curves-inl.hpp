// What a Curve does, to one pixel or, in the CPU's wide vectors, to several. It is included inside
// a namespace that has what colour_maths-inl.hpp needs, and power, each_part, part_of and
// colour_of.

GRIDLENS_INLINE Colour rounded(Colour codes, Rounding rounding) {
  // NOLINTNEXTLINE(readability-redundant-parentheses): they keep the call to this namespace's own.
  return (whole_codes)(codes, 255, rounding);
}

// sRGB's curve, continued past 0 and 1.
GRIDLENS_INLINE Colour to_light(Colour c) {
  return where_above(c, 0.04045F, power((c + 0.055F) * (1 / 1.055F), 2.4F), c * (1 / 12.92F));
}

GRIDLENS_INLINE Colour to_code(Colour c) {
  return where_above(c, 0.0031308F, (power(c, 1 / 2.4F) * 1.055F) - 0.055F, c * 12.92F);
}

/// A measured curve with the Statistics filled in that an earlier pass has left.
GRIDLENS_INLINE Curve resolved(Curve curve, const void* statistics) {
  if (!curve.measured()) return curve;
  const Statistics& found = *static_cast<const Statistics*>(statistics);
  if (curve.kind == Curve::Kind::kTable) return found[0] == 0 ? Curve{} : curve;
  if (found[1] <= found[0]) return {};
  return {.low = static_cast<float>(found[0]), .high = static_cast<float>(found[1])};
}

/// Of codes with white at `full`, before the change of saturation. Alpha means nothing after it.
GRIDLENS_INLINE Colour curved(Colour c, const Curve& curve, float full, const void* table) {
  if (curve.kind == Curve::Kind::kLevels) {
    return ((c * (255 / full)) - curve.low) * full / (curve.high - curve.low);
  }
  if (curve.kind == Curve::Kind::kTable) {
    return each_part(rounded(c * (255 / full), Rounding::kNearest), [&](float bin) {
      return static_cast<const float*>(table)[static_cast<int>(bin)];
    });
  }
  if (curve.gain[0] != 1 || curve.gain[1] != 1) {
    const Colour gain = colour_of(curve.gain[0], curve.gain[1], curve.gain[2]);
    c = where_above((gain - 1.F) * (gain - 1.F), 0, to_code(to_light(c * (1 / full)) * gain) * full,
                    c);
  }
  return curve.contrast == 1 ? c : ((c - (full / 2)) * curve.contrast) + (full / 2);
}

/// A grey stays exactly as it is.
GRIDLENS_INLINE Colour saturated(Colour c, float saturation) {
  const Colour green = part_of(c, 1);
  const Colour grey =
      green + ((part_of(c, 0) - green) * 0.2126F) + ((part_of(c, 2) - green) * 0.0722F);
  return grey + ((c - grey) * saturation);
}

/// A whole Curve on floats. The tone of linear light is that of its codes, decoded again.
GRIDLENS_INLINE Colour recoloured(Colour given, Curve curve, bool light, const void* table) {
  Colour c = given;
  if (light && curve.kind == Curve::Kind::kTone) {
    c = c * colour_of(curve.gain[0], curve.gain[1], curve.gain[2]);
    if (curve.contrast == 1 && curve.saturation == 1) return with_alpha_of(c, given);
    curve.gain = {1, 1, 1};
    return with_alpha_of(to_light(saturated(curved(to_code(c), curve, 1, table), curve.saturation)),
                         given);
  }
  c = curved(c, curve, 1, table);
  return with_alpha_of(curve.saturation == 1 ? c : saturated(c, curve.saturation), given);
}

/// What all of a Remap's curves make of codes. It is rounded, unless a change of saturation is to
/// follow.
GRIDLENS_INLINE Colour table_entry(Colour codes, const Remap& remap, Rounding rounding,
                                   const void* statistics, const void* table) {
  for (int i = 0; i < remap.curve_count; ++i) {
    const Curve curve = resolved(remap.curves[static_cast<std::size_t>(i)], statistics);
    codes = curved(codes, curve, 255, table);
    if (curve.saturation == 1) codes = rounded(codes, rounding);
  }
  return codes;
}
