# Writes a header into a folder of the shims for each row of a table in db.
function(write_moved_headers name folder)
  set(table "${PROJECT_SOURCE_DIR}/db/${name}.table")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${table}")
  file(STRINGS "${table}" rows REGEX "^[^#].*\\.")
  foreach(row IN LISTS rows)
    string(REGEX MATCH "^([^ ]+) +\\| (.+)$" matched "${row}")
    set(header "${CMAKE_MATCH_1}")
    set(content "#include \"${CMAKE_MATCH_2}\"\n")
    if(CMAKE_MATCH_2 STREQUAL cuda_runtime.h)
      # NVRTC has the runtime's declarations built in.
      set(content "#ifndef __CUDACC_RTC__\n${content}#endif\n")
    endif()
    file(CONFIGURE OUTPUT "share/nvcc-guard/shims/${folder}/${header}" CONTENT "${content}")
  endforeach()
endfunction()

write_moved_headers(moved_headers moved)
write_moved_headers(pytorch_headers pytorch)
