# A module links only modules above it; tests/e2e/test_layout.py holds the includes to the same rule.
function(add_module name)
  cmake_parse_arguments(module "" "" "USES;PRIVATE" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "_main\\.cpp$")
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC ${module_USES} PRIVATE ${module_PRIVATE})
endfunction()

add_module(base USES fmt_headers Threads::Threads PRIVATE boost_process lib::sodium ${CMAKE_DL_LIBS})
add_module(arch USES base)
add_module(cmdline USES arch)
add_module(toolkit USES cmdline)
add_module(policy USES toolkit)
add_module(plan USES cmdline)
add_module(compat USES plan policy)
add_module(cache USES policy PRIVATE SQLite::SQLite3 lib::zstd)
add_module(remote USES cache PRIVATE CURL::libcurl redis_client)
add_module(daemon USES remote PRIVATE Boost::headers)
add_module(driver USES compat daemon)
add_module(rtc USES driver)
add_module(cli USES driver PRIVATE nlohmann_json::nlohmann_json)

target_include_directories(base PUBLIC "${PROJECT_SOURCE_DIR}/include")
target_compile_definitions(base PUBLIC NVCC_GUARD_VERSION="${PROJECT_VERSION}")
target_include_directories(driver SYSTEM PRIVATE "${TOML_INCLUDE_DIR}")

file(GLOB_RECURSE db_files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/db/*")
add_custom_command(
  OUTPUT embedded_db.cpp
  COMMAND "${CMAKE_COMMAND}" "-DDB=${PROJECT_SOURCE_DIR}/db" -DOUTPUT=embedded_db.cpp
          -P "${CMAKE_CURRENT_SOURCE_DIR}/base/embed.cmake"
  DEPENDS ${db_files} base/embed.cmake
  VERBATIM)
set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/embedded_db.cpp" base/format.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON)
target_sources(base PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/embedded_db.cpp")

add_executable(nvcc-guard cli/wrapper_main.cpp)
add_executable(nvcc-guardd cli/daemon_main.cpp)
target_link_libraries(nvcc-guard PRIVATE cli)
target_link_libraries(nvcc-guardd PRIVATE driver)

include(preload/libraries.cmake)
