find_package(Catch2 REQUIRED)

file(GLOB unit_sources CONFIGURE_DEPENDS */*_test.cpp)
add_executable(unit-tests support/main.cpp fuzz/targets.cpp ${unit_sources})
set_source_files_properties(support/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(unit-tests PRIVATE . "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(unit-tests PRIVATE cli Catch2::Catch2)
if(NOT NVCC_GUARD_SANITIZE)
  # Optimising Catch2's macros takes longer than the tests run.
  target_compile_options(unit-tests PRIVATE -O0)
endif()
add_test(NAME unit-tests COMMAND unit-tests)

if(NVCC_GUARD_FUZZ)
  add_executable(fuzzer fuzz/main.cpp fuzz/targets.cpp)
  target_link_libraries(fuzzer PRIVATE driver)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
