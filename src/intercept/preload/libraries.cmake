# The first is loaded into every process of a build, so it brings no sanitizer and no C++ library
# along. It loads the second into those that call NVRTC.
add_library(nvcc-guard-run MODULE intercept/preload/preload_posix.cpp intercept/preload/exec_hooks_posix.cpp
  intercept/preload/child_environment_posix.cpp intercept/preload/child_program_posix.cpp
  intercept/preload/nvrtc_posix.cpp)
add_library(nvcc-guard-nvrtc MODULE frontend/nvrtc/library_main.cpp)
set_target_properties(nvcc-guard-run nvcc-guard-nvrtc PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/nvcc-guard/run")
add_dependencies(nvcc-guard nvcc-guard-run nvcc-guard-nvrtc)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS intercept/preload/nvrtc_versions.hpp)
file(READ intercept/preload/nvrtc_versions.hpp text)
string(REGEX MATCHALL "libnvrtc[.a-z0-9]+" versions "${text}")
list(JOIN versions " { local: nvcc_guard_*; };\n" script)
file(CONFIGURE OUTPUT run.map CONTENT "${script} { local: nvcc_guard_*; };\n")
file(CONFIGURE OUTPUT nvrtc.map CONTENT "{ global: nvcc_guard_nvrtc_call; local: *; };\n")

target_include_directories(nvcc-guard-run PRIVATE "${PROJECT_SOURCE_DIR}/include")
target_compile_options(nvcc-guard-run PRIVATE -fno-exceptions -fno-threadsafe-statics -fno-sanitize=all -O2)
target_link_options(nvcc-guard-run PRIVATE -fno-sanitize=all -Wl,--no-undefined
  "-Wl,--version-script=${CMAKE_CURRENT_BINARY_DIR}/run.map")
target_link_libraries(nvcc-guard-run PRIVATE ${CMAKE_DL_LIBS})

target_link_options(nvcc-guard-nvrtc PRIVATE "-Wl,--version-script=${CMAKE_CURRENT_BINARY_DIR}/nvrtc.map")
target_link_libraries(nvcc-guard-nvrtc PRIVATE frontend-nvrtc)
