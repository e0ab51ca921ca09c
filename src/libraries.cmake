find_package(Threads REQUIRED)
find_package(Boost 1.81 REQUIRED CONFIG)
find_package(fmt 9 REQUIRED)
find_package(SQLite3 3.24 REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)

# Only their headers are used; src/base/format.cpp compiles fmt once.
add_library(fmt_headers INTERFACE)
target_include_directories(fmt_headers SYSTEM INTERFACE
  $<TARGET_PROPERTY:fmt::fmt-header-only,INTERFACE_INCLUDE_DIRECTORIES>)
find_path(TOML_INCLUDE_DIR toml++/toml.h REQUIRED)

add_library(boost_process INTERFACE)
target_link_libraries(boost_process INTERFACE Boost::headers)
target_compile_definitions(boost_process INTERFACE BOOST_PROCESS_USE_STD_FS)
if(Boost_VERSION VERSION_GREATER_EQUAL 1.86)
  find_package(Boost REQUIRED CONFIG COMPONENTS process)
  target_link_libraries(boost_process INTERFACE Boost::process)
endif()

function(find_c_library name header)
  set(names ${name})
  if(NVCC_GUARD_STATIC)
    list(PREPEND names lib${name}.a)
  endif()
  find_path(${name}_INCLUDE_DIR ${header} REQUIRED)
  find_library(${name}_LIBRARY NAMES ${names} REQUIRED)
  add_library(lib::${name} UNKNOWN IMPORTED)
  set_target_properties(lib::${name} PROPERTIES
    IMPORTED_LOCATION "${${name}_LIBRARY}" INTERFACE_INCLUDE_DIRECTORIES "${${name}_INCLUDE_DIR}")
endfunction()
find_c_library(sodium sodium.h)
find_c_library(zstd zstd.h)
