#pragma once

#include "nvcc_guard/base/environment.hpp"
#include "nvcc_guard/config/settings.hpp"

namespace nvcc_guard::frontend {

// Does what nvcc would with these arguments, the first of which may name the nvcc to use. Returns
// the exit status, or becomes nvcc where there is nothing for us to do.
int compile(Strings arguments, const config::Settings& settings,
            const base::Environment& environment);

}  // namespace nvcc_guard::frontend
