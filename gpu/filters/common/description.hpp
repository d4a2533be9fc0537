// What a filter.cpp needs.
#pragma once

#include "gpu/core/options.hpp"
#include "gpu/core/planner.hpp"
#include "gpu/core/reference.hpp"
#include "gpu/core/support/error.hpp"
#include "gpu/core/tiles.hpp"
#include "gpu/filters/list.hpp"
