// The tests of the mistakes that are known. Each gives its sentence if its mistake explains the
// result.
#pragma once

#include "app/lab/diagnosis/evidence.hpp"

namespace gridlens {

using Sentence = std::optional<std::string>;

// In which pixels are written: grid_causes.cpp.
Sentence explain_by_grid(const Evidence& evidence);
Sentence explain_by_turned_grid(const Evidence& evidence);
Sentence explain_by_stride(const Evidence& evidence);
Sentence explain_by_edge_blocks(const Evidence& evidence);
Sentence explain_by_gaps(const Evidence& evidence);

// In where a pixel or a channel comes from: index_causes.cpp.
Sentence explain_by_no_change(const Evidence& evidence);
Sentence explain_by_axes(const Evidence& evidence);
Sentence explain_by_tiles(const Evidence& evidence);
Sentence explain_by_flip(const Evidence& evidence);
Sentence explain_by_channels(const Evidence& evidence);

// In a grey: grey_causes.cpp.
Sentence explain_by_truncated_terms(const Evidence& evidence);
Sentence explain_by_wrapped_grey(const Evidence& evidence);
Sentence explain_by_weights(const Evidence& evidence);

// In a blur or a pool: window_causes.cpp.
Sentence explain_by_overflow(const Evidence& evidence);
Sentence explain_by_border(const Evidence& evidence);
Sentence explain_by_radius(const Evidence& evidence);
Sentence explain_by_cell(const Evidence& evidence);
Sentence explain_by_division(const Evidence& evidence);

// In a convolution, or in a stencil's tile: stencil_causes.cpp.
Sentence explain_by_turned_matrix(const Evidence& evidence);
Sentence explain_by_mirrored_matrix(const Evidence& evidence);
Sentence explain_by_shifted_window(const Evidence& evidence);
Sentence explain_by_short_window(const Evidence& evidence);
Sentence explain_by_divisor(const Evidence& evidence);
Sentence explain_by_no_clamp(const Evidence& evidence);
Sentence explain_by_matrix_border(const Evidence& evidence);
Sentence explain_by_halo(const Evidence& evidence);

/// The whole verdict on a submission's array: array_causes.cpp.
Verdict diagnose_array(const Submission& submission);

}  // namespace gridlens
