cmake_minimum_required(VERSION 3.22)
project(nvcc-guard VERSION 0.1.0 LANGUAGES CXX)

option(NVCC_GUARD_TESTS "Build the unit tests" ON)
option(NVCC_GUARD_WERROR "Treat warnings as errors" OFF)
option(NVCC_GUARD_STATIC "Link what the wrapper needs statically, which halves a cache hit's time" ON)
option(NVCC_GUARD_FUZZ "Build the libFuzzer program; needs clang and the fuzzer-no-link sanitizer" OFF)
set(NVCC_GUARD_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The modules also go into the library for NVRTC, which exports one function.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -ffunction-sections -fdata-sections)
add_link_options(-Wl,--as-needed -Wl,--gc-sections)
if(NVCC_GUARD_WERROR)
  add_compile_options(-Werror)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12")
  # gcc 12 sees overlaps in "text" + std::string that are not there (its bug 105329).
  add_compile_options(-Wno-restrict)
endif()
if(NVCC_GUARD_SANITIZE)
  add_compile_options(-fsanitize=${NVCC_GUARD_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${NVCC_GUARD_SANITIZE})
elseif(NVCC_GUARD_STATIC)
  add_link_options(-static-libstdc++ -static-libgcc)
endif()

include(src/libraries.cmake)
add_subdirectory(src)

# The wrapper finds its shims at ../share/nvcc-guard/shims, in the build tree as when installed.
file(GLOB_RECURSE shims CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" shims/*.h)
foreach(shim IN LISTS shims)
  configure_file("${shim}" "share/nvcc-guard/${shim}" COPYONLY)
endforeach()

include(shims/moved_headers.cmake)

include(packaging/install.cmake)
if(NVCC_GUARD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
